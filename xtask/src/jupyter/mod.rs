//! JupyterLab and the Rust kernel, in an environment of their own.

pub mod builds;

use std::fs;
use std::path::Path;
use std::process::Command;
use std::thread;

use anyhow::Result;
use first_kernel_tools::{EVCXR, JUPYTERLAB, cache};
use serde_json::{Value, json};

use crate::{command, setup};
use builds::{Builds, Held};

/// How long Jupyter waits for a notebook's kernel, which itself waits for the build ahead.
const KERNEL_SECONDS: u32 = 1800;

/// Opens notebooks/ in JupyterLab, and builds their crate meanwhile. Its token stays on.
pub fn lab(extra: &[String]) -> Result<()> {
    let mut lab = thread::scope(|scope| {
        scope.spawn(install_compilers);
        python()
    })?;
    // In a container, root is often the only user.
    lab.args(["-m", "jupyterlab", "--allow-root", "--ServerApp.root_dir=notebooks"]);
    lab.arg(format!("--MappingKernelManager.kernel_info_timeout={KERNEL_SECONDS}"));
    lab.args(extra);

    let build = BuildAhead::prepare()?;
    thread::scope(|scope| {
        scope.spawn(|| match build.run() {
            Ok(()) => eprintln!("The notebooks' crate is built."),
            Err(error) => eprintln!("warning: each notebook must build the crate: {error:#}"),
        });
        command::run(&mut lab)
    })
}

fn install_compilers() {
    if let Err(error) = setup::cpp_compilers() {
        eprintln!("warning: the notebooks' kernels cannot be compiled: {error:#}");
    }
}

/// Compiles the crate as a notebook's first cell would, but where the progress can be seen.
pub struct BuildAhead {
    python: Command,
    /// While this is held, a notebook's kernel waits to start.
    template: Held,
}

impl BuildAhead {
    pub fn prepare() -> Result<Self> {
        let builds = Builds::of_this_checkout()?;
        builds.clear_idle()?;
        Ok(Self { python: python()?, template: builds.template()? })
    }

    pub fn run(mut self) -> Result<()> {
        eprintln!(
            "Building the book's crate for the notebooks. The first time takes a few minutes, \
             and a notebook's first cell waits for it."
        );
        self.python.arg("xtask/python/build_ahead.py");
        command::run(self.python.env(builds::VARIABLE, &self.template.folder))
    }
}

/// A Python whose Jupyter has our Rust kernel, and reads and changes none of the user's settings.
pub fn python() -> Result<Command> {
    // evcxr does not start without it.
    setup::rust_sources()?;
    let requirement = format!("{}=={}", JUPYTERLAB.name, JUPYTERLAB.version);
    // Side by side: pip mostly waits for the network, and cargo begins with a download too.
    let (evcxr, python) = thread::scope(|scope| {
        let evcxr = scope.spawn(|| setup::rust_program(&EVCXR));
        let python = setup::python_environment(&JUPYTERLAB.folder_name(), &[&requirement]);
        (evcxr.join().expect("installing returns its errors"), python)
    });
    let (evcxr, mut python) = (evcxr?, python?);
    let builds = Builds::of_this_checkout()?;
    let data = builds.folder.join("jupyter");
    register(&evcxr, &builds, &data)?;
    python.env("JUPYTER_PATH", &data).env("JUPYTER_DATA_DIR", &data);
    python.env("JUPYTER_CONFIG_DIR", cache::folder()?.join("lab/settings"));
    Ok(python)
}

/// Has Jupyter start evcxr through [`builds::run_kernel`].
fn register(evcxr: &Path, builds: &Builds, data: &Path) -> Result<()> {
    let mut install = command::new(evcxr);
    install.arg("--install").env("JUPYTER_PATH", data).stdout(std::process::Stdio::null());
    command::run(&mut install)?;
    let file = data.join("kernels/rust/kernel.json");
    let mut spec: Value = serde_json::from_str(&fs::read_to_string(&file)?)?;
    let xtask = std::env::current_exe()?;
    spec["argv"] = json!([xtask, "notebook-kernel", builds.folder, evcxr, "{connection_file}"]);
    Ok(fs::write(file, spec.to_string())?)
}
