//! `first-kernel doctor`: what this machine has, whether a kernel runs, and how to fix what is wrong.

use std::fmt::Display;
use std::path::Path;
use std::sync::Arc;

use first_kernel::cudarc::driver::{CudaContext, LaunchConfig};
use first_kernel::lesson::{commas, random, verify};
use first_kernel::{CheckedKernel, Error};
use first_kernel_clang::Clang;
use first_kernel_compilation::Request;
use first_kernel_host::device::choice::{Choice, Preference};
use first_kernel_host::device::driver::{Absence, Card, Driver};
use first_kernel_nvrtc::Nvrtc;
use first_kernel_rustc::Toolchain;
use first_kernel_tools::{EVCXR, JUPYTERLAB, MDBOOK, QUIZ, cache};

const VECTOR_ADD: &str = include_str!("../kernels/vector_add.cu");

#[derive(Default)]
struct Doctor {
    problems: usize,
}

/// Returns whether there was no problem.
pub fn run() -> bool {
    // Examining a real driver would give it the name that the simulator needs. `device` reports a failure.
    if matches!(Preference::from_environment(), Ok(Preference::Simulator)) {
        let _ = first_kernel::simulator::driver::install();
    }
    let mut doctor = Doctor::default();
    let driver = doctor.driver();
    doctor.compiler(driver.as_ref());
    doctor.clang();
    doctor.rust_compiler();
    doctor.tools();
    if let Some(ctx) = doctor.device() {
        doctor.kernel(&ctx);
    }
    match doctor.problems {
        0 => println!("\nReady. Next: cargo run --example vector_add"),
        1 => println!("\n1 problem to fix."),
        count => println!("\n{count} problems to fix."),
    }
    doctor.problems == 0
}

impl Doctor {
    fn fine(&self, topic: &str, text: impl Display) {
        say("ok", topic, text);
    }

    /// Worth knowing, but the book can be followed without it.
    fn note(&self, topic: &str, text: impl Display) {
        say("note", topic, text);
    }

    fn problem(&mut self, topic: &str, text: impl Display) {
        self.problems += 1;
        say("PROBLEM", topic, text);
    }

    fn driver(&mut self) -> Option<Driver> {
        match Driver::find() {
            Ok(driver) => {
                self.fine("driver", format!("NVIDIA's, for CUDA {}", driver.version));
                for (index, card) in driver.cards.iter().enumerate() {
                    self.card(&format!("GPU {index}"), card);
                }
                Some(driver)
            }
            Err(absence) => {
                let text = format!("{absence}\nhelp: {}", absence.fix());
                match absence {
                    Absence::NoDriver | Absence::NoDevice | Absence::Hidden(_) => {
                        self.note("driver", text)
                    }
                    _ => self.problem("driver", text),
                }
                None
            }
        }
    }

    fn card(&mut self, topic: &str, card: &Card) {
        let Card { name, capability, multiprocessors, .. } = card;
        let (memory, threads, shared) = (
            commas(card.memory >> 20),
            commas(card.threads_per_block),
            card.shared_per_block >> 10,
        );
        self.fine(topic,
            format!(
                "{name}, compute capability {capability}\n{multiprocessors} multiprocessors, {memory} MiB of memory\n\
                 a block: up to {threads} threads and {shared} KiB of shared memory"
            ),
        );
        if card.has_watchdog {
            let text = "this card drives a display, so a watchdog stops a kernel that runs for seconds, with LAUNCH_TIMEOUT\n\
                        help: keep each launch short. The book's kernels take milliseconds";
            self.note(topic, text);
        }
    }

    fn compiler(&mut self, driver: Option<&Driver>) {
        let nvrtc = match Nvrtc::find() {
            Ok(nvrtc) => nvrtc,
            Err(error @ first_kernel_compilation::Error::NotInstalled(_)) => {
                return self
                    .note("NVRTC", format!("{error}\nthe book's own kernels run without it"));
            }
            Err(error) => return self.problem("NVRTC", error),
        };
        let found = format!("{}, {}", nvrtc.version, shorten(&nvrtc.file));
        match try_compiling(nvrtc, driver) {
            Ok(()) => self.fine("NVRTC", found),
            Err(error) => self.problem("NVRTC", format!("{found}\n{error}")),
        }
    }

    fn clang(&mut self) {
        let Ok(clang) = Clang::find() else {
            return self.note("clang", "not installed yet. `run` and `check` install it");
        };
        match clang.compile(&Request::new("vector_add.cu", VECTOR_ADD)) {
            Ok(_) => self.fine("clang", shorten(&clang.file)),
            Err(error) => self.problem("clang", error),
        }
    }

    /// Only chapter 22 needs it, so nothing here is a problem.
    fn rust_compiler(&mut self) {
        match Toolchain::find().and_then(|toolchain| toolchain.prove()) {
            Ok(name) => self.fine("rustc", format!("{name} builds Rust kernels")),
            Err(error) => {
                self.note("rustc", format!("{error}\nthe book's own Rust kernels run without it"))
            }
        }
    }

    fn tools(&mut self) {
        match cache::writable_folder() {
            Ok(folder) => {
                self.fine("cache", format!("{} ({} moves it)", shorten(&folder), cache::VARIABLE))
            }
            Err(error) => self.note("cache", error),
        }
        for (topic, tools, task) in
            [("book", [MDBOOK, QUIZ], "book"), ("notebooks", [EVCXR, JUPYTERLAB], "lab")]
        {
            let names =
                tools.each_ref().map(|tool| format!("{} {}", tool.name, tool.version)).join(", ");
            if tools.iter().all(|tool| tool.folder().is_ok_and(|folder| folder.exists())) {
                self.fine(topic, names);
            } else {
                self.note(
                    topic,
                    format!("needs {names}\nhelp: `cargo xtask {task}` installs what is missing"),
                );
            }
        }
    }

    fn device(&mut self) -> Option<Arc<CudaContext>> {
        let opened = Preference::from_environment().and_then(Choice::make).and_then(|choice| {
            let chosen = if matches!(choice, Choice::Gpu(_)) { "gpu" } else { "sim" };
            // SAFETY: no other thread of ours is running. This keeps `open` from repeating the choice aloud.
            unsafe { std::env::set_var("FIRST_KERNEL_DEVICE", chosen) };
            self.fine("device", format!("programs will use {choice}"));
            first_kernel::open()
        });
        opened.map_err(|error| self.problem("device", error)).ok()
    }

    fn kernel(&mut self, ctx: &Arc<CudaContext>) {
        const PINNED_BYTES: usize = 64 << 20;
        // SAFETY: the memory is freed unread.
        if let Err(error) = unsafe { ctx.alloc_pinned_with_flags::<u8>(PINNED_BYTES, 0) } {
            let text = format!(
                "64 MiB of pinned memory were refused ({:?})\nhelp: WSL limits pinned memory. The examples skip the parts that need it",
                error.0
            );
            self.note("pinning", text);
        }
        match add(ctx, 1003) {
            Ok(()) => self.fine("kernel", "added 1,003 pairs of numbers, and every sum is right"),
            Err(error) => self.problem("kernel", error),
        }
    }
}

fn say(mark: &str, topic: &str, text: impl Display) {
    println!("{mark:<8}{topic:<11}{}", text.to_string().replace('\n', &format!("\n{:19}", "")));
}

/// For the card that programs will use, as `compile` would.
fn try_compiling(nvrtc: &Nvrtc, driver: Option<&Driver>) -> Result<(), Error> {
    let mut request = Request::new("vector_add.cu", VECTOR_ADD);
    if let Some(driver) = driver {
        nvrtc.check_against(driver.version, driver.capability())?;
        request.target = driver.target();
    }
    nvrtc.compile(&request)?;
    Ok(())
}

fn add(ctx: &Arc<CudaContext>, n: i32) -> Result<(), Error> {
    let ptx = first_kernel::compile("vector_add.cu", VECTOR_ADD)?;
    let kernel = CheckedKernel::load(ctx, ptx, "vector_add")?;
    let stream = ctx.default_stream();
    let (h_a, h_b) = (random(n as usize, 1), random(n as usize, 2));
    let (d_a, d_b) = (stream.clone_htod(&h_a)?, stream.clone_htod(&h_b)?);
    let mut d_out = stream.alloc_zeros::<f32>(n as usize)?;
    let mut launch = kernel.launch_builder(&stream);
    launch.arg(&d_a).arg(&d_b).arg(&mut d_out).arg(&n);
    // SAFETY: the kernel guards its index, and each buffer holds n elements.
    unsafe { launch.launch(LaunchConfig::for_num_elems(n as u32)) }?;
    stream.synchronize()?;
    verify(&stream.clone_dtoh(&d_out)?, |i| h_a[i] + h_b[i]).map_err(|error| {
        Error::Device(format!(
            "{error}\nhelp: reinstall the driver. If that does not help, the card may be faulty"
        ))
    })
}

fn shorten(path: &Path) -> String {
    let in_home = std::env::home_dir()
        .and_then(|home| Some(Path::new("~").join(path.strip_prefix(home).ok()?)));
    in_home.as_deref().unwrap_or(path).display().to_string()
}
