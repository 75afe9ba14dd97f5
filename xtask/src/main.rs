//! `cargo xtask`

use std::path::PathBuf;

use anyhow::Result;
use clap::{Parser, ValueEnum};
use xtask::jupyter::builds::{self, Builds};
use xtask::{bench, book, generate, live, record, recordings, setup};

/// Tasks for the First Kernel repository. Each installs what it needs, outside the checkout.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Install the pinned tools in the cache folder
    Setup { only: Option<Tool> },
    /// Install what is missing, then run every test and lint
    Test {
        /// Only these stages
        stages: Vec<xtask::test::Stage>,
    },
    /// Open the book in a browser
    Book {
        /// Only write it to target/book
        #[arg(long)]
        build: bool,
    },
    /// Build only what runs kernels in the page, and add it to target/book
    Live,
    /// Open the notebooks in JupyterLab
    Lab {
        /// Passed on to JupyterLab, such as --no-browser
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        options: Vec<String>,
    },
    /// Bring PTX, simulator outputs, tables and plots up to date
    Generate {
        /// Change nothing, and fail if something is stale
        #[arg(long)]
        check: bool,
        /// Only files whose path contains one of these
        only: Vec<String>,
    },
    /// On a GPU: run the commands in book/recorded again
    Record {
        /// Needs no GPU: fail if a recording is stale
        #[arg(long)]
        check: bool,
        /// Record the fresh ones too
        #[arg(long, conflicts_with = "check")]
        all: bool,
        /// Only these recordings, stale or not
        #[arg(conflicts_with_all = ["check", "all"])]
        names: Vec<String>,
    },
    /// On a GPU: measure the examples beside the peers in benches/
    Bench,
    /// Time the first example from an empty build folder
    FirstResult,
    /// Weigh and time the live book in headless Chromium
    LiveSpeed,
    /// Make a test stage's longest builds
    #[command(hide = true)]
    BuildAhead { stage: xtask::test::Stage },
    /// What Jupyter runs to start a notebook's kernel
    #[command(hide = true)]
    NotebookKernel { builds: PathBuf, evcxr: PathBuf, connection_file: PathBuf },
}

#[derive(Clone, Copy, ValueEnum)]
enum Tool {
    /// NVIDIA's kernel compiler, for kernels that you write or edit
    Nvrtc,
    /// The compiler for the checking build, exercises and whole programs. On the simulator it can replace NVRTC
    Clang,
    /// What rustc needs for kernels in Rust that you write or edit
    Rust,
}

fn main() -> Result<()> {
    let task = first_kernel_lessons::lesson::args();
    // A notebook's paths start from its own folder.
    if !matches!(task, Task::NotebookKernel { .. }) {
        std::env::set_current_dir(xtask::files::root())?;
    }
    match task {
        Task::Setup { only: Some(Tool::Nvrtc) } => {
            setup::nvrtc().map(|file| println!("NVRTC is ready: {}", file.display()))
        }
        Task::Setup { only: Some(Tool::Clang) } => {
            setup::clang().map(|file| println!("clang is ready: {}", file.display()))
        }
        Task::Setup { only: Some(Tool::Rust) } => {
            setup::rust().map(|folder| println!("Rust kernels are ready: {}", folder.display()))
        }
        Task::Setup { only: None } => setup::everything(),
        Task::Test { stages } => xtask::test::run(&stages),
        Task::Book { build: true } => book::build(),
        Task::Book { build: false } => book::serve(),
        Task::Live => live::build().and_then(|()| live::add_to_book()),
        Task::LiveSpeed => live::speed(),
        Task::Lab { options } => xtask::jupyter::lab(&options),
        Task::Generate { check, only } => {
            // An output must not show the installing of a tool.
            setup::cpp_compilers()?;
            generate::run(&generate::Generator { check, only })
        }
        Task::Record { check: true, .. } => recordings::check(),
        Task::Record { all, names, .. } => record::run(all, &names),
        Task::Bench => bench::run(),
        Task::FirstResult => xtask::first_result::run(),

        Task::BuildAhead { stage } => stage.build(),
        Task::NotebookKernel { builds, evcxr, connection_file } => {
            builds::run_kernel(&Builds { folder: builds }, &evcxr, &connection_file)
        }
    }
}
