//! `first-kernel doctor`: what this machine has, whether a kernel runs, and how to fix what is wrong.

use std::fmt::Display;
use std::path::Path;
use std::sync::Arc;

use first_kernel::cudarc::driver::{CudaContext, LaunchConfig};
use first_kernel::lesson::{commas, random, verify};
use first_kernel::{CheckedKernel, Error};
use first_kernel_host::device::choice::{Choice, Preference};
use first_kernel_host::device::driver::{Absence, Card, Driver};
use first_kernel_nvrtc::Nvrtc;
use first_kernel_rustc::Toolchain;
use first_kernel_tools::{EVCXR, JUPYTERLAB, MDBOOK, QUIZ, cache};

const VECTOR_ADD: &str = include_str!("../kernels/vector_add.cu");

#[derive(Clone, Copy)]
enum Mark {
    Fine,
    /// Worth knowing, but the book can be followed without it.
    Note,
    Problem,
}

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
    fn say(&mut self, mark: Mark, topic: &str, text: impl Display) {
        self.problems += usize::from(matches!(mark, Mark::Problem));
        let word = ["ok", "note", "PROBLEM"][mark as usize];
        println!("{word:<8}{topic:<11}{}", text.to_string().replace('\n', &format!("\n{:19}", "")));
    }

    fn driver(&mut self) -> Option<Driver> {
        match Driver::find() {
            Ok(driver) => {
                self.say(
                    Mark::Fine,
                    "driver",
                    format_args!("NVIDIA's, for CUDA {}", driver.version),
                );
                for (index, card) in driver.cards.iter().enumerate() {
                    self.card(&format!("GPU {index}"), card);
                }
                Some(driver)
            }
            Err(absence) => {
                let mark = if matches!(
                    absence,
                    Absence::NoDriver | Absence::NoDevice | Absence::Hidden(_)
                ) {
                    Mark::Note
                } else {
                    Mark::Problem
                };
                self.say(mark, "driver", format_args!("{absence}\nhelp: {}", absence.fix()));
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
        self.say(
            Mark::Fine,
            topic,
            format_args!(
                "{name}, compute capability {capability}\n{multiprocessors} multiprocessors, {memory} MiB of memory\n\
                 a block: up to {threads} threads and {shared} KiB of shared memory"
            ),
        );
        if card.has_watchdog {
            let text = "a watchdog guards the display: a kernel that runs for seconds ends in LAUNCH_TIMEOUT\n\
                        help: keep each launch short; the book's kernels take milliseconds";
            self.say(Mark::Note, topic, text);
        }
    }

    fn compiler(&mut self, driver: Option<&Driver>) {
        let nvrtc = match Nvrtc::find() {
            Ok(nvrtc) => nvrtc,
            Err(error @ first_kernel_compilation::Error::NotInstalled(_)) => {
                return self.say(
                    Mark::Note,
                    "NVRTC",
                    format_args!("{error}\nthe book's own kernels run without it"),
                );
            }
            Err(error) => return self.say(Mark::Problem, "NVRTC", error),
        };
        let found = format!("{}, {}", nvrtc.version, shorten(&nvrtc.file));
        match try_compiling(nvrtc, driver) {
            Ok(()) => self.say(Mark::Fine, "NVRTC", found),
            Err(error) => self.say(Mark::Problem, "NVRTC", format_args!("{found}\n{error}")),
        }
    }

    /// Only chapter 18 needs it, so nothing here is a problem.
    fn rust_compiler(&mut self) {
        match Toolchain::find().and_then(|toolchain| toolchain.try_compiling()) {
            Ok(name) => self.say(Mark::Fine, "rustc", format_args!("{name} builds Rust kernels")),
            Err(error) => self.say(
                Mark::Note,
                "rustc",
                format_args!("{error}\nthe book's own Rust kernels run without it"),
            ),
        }
    }

    fn tools(&mut self) {
        match cache::folder() {
            Ok(folder) => self.say(
                Mark::Fine,
                "cache",
                format_args!("{} ({} moves it)", shorten(&folder), cache::VARIABLE),
            ),
            Err(error) => self.say(Mark::Note, "cache", error),
        }
        for (topic, tools, task) in
            [("book", [MDBOOK, QUIZ], "book"), ("notebooks", [EVCXR, JUPYTERLAB], "lab")]
        {
            let names =
                tools.each_ref().map(|tool| format!("{} {}", tool.name, tool.version)).join(", ");
            if tools.iter().all(|tool| tool.folder().is_ok_and(|folder| folder.exists())) {
                self.say(Mark::Fine, topic, names);
            } else {
                self.say(
                    Mark::Note,
                    topic,
                    format_args!(
                        "needs {names}\nhelp: `cargo xtask {task}` installs what is missing"
                    ),
                );
            }
        }
    }

    fn device(&mut self) -> Option<Arc<CudaContext>> {
        let opened = Preference::from_environment().and_then(Choice::make).and_then(|choice| {
            // SAFETY: no other thread of ours is running. This keeps `open` from repeating the choice aloud.
            unsafe {
                std::env::set_var(
                    "FIRST_KERNEL_DEVICE",
                    if matches!(choice, Choice::Gpu(_)) { "gpu" } else { "sim" },
                )
            };
            self.say(Mark::Fine, "device", format_args!("programs will use {choice}"));
            first_kernel::open()
        });
        opened.map_err(|error| self.say(Mark::Problem, "device", error)).ok()
    }

    fn kernel(&mut self, ctx: &Arc<CudaContext>) {
        const PINNED_BYTES: usize = 64 << 20;
        // SAFETY: the memory is freed unread.
        if let Err(error) = unsafe { ctx.alloc_pinned_with_flags::<u8>(PINNED_BYTES, 0) } {
            let text = format!(
                "64 MiB of pinned memory were refused ({:?})\nhelp: WSL caps it; examples skip what needs it",
                error.0
            );
            self.say(Mark::Note, "pinning", text);
        }
        match add(ctx, 1003) {
            Ok(()) => self.say(
                Mark::Fine,
                "kernel",
                "added 1,003 pairs of numbers, and every sum is right",
            ),
            Err(error) => self.say(Mark::Problem, "kernel", error),
        }
    }
}

/// For the card that programs will use, as `compile` would.
fn try_compiling(nvrtc: &Nvrtc, driver: Option<&Driver>) -> Result<(), Error> {
    let mut request = first_kernel_compilation::Request::new("vector_add.cu", VECTOR_ADD);
    if let Some(driver) = driver {
        nvrtc.check_against(driver.version, driver.capability())?;
        request.target = driver.target();
    }
    nvrtc.compile(&request)?;
    Ok(())
}

fn add(ctx: &Arc<CudaContext>, n: i32) -> Result<(), Error> {
    let kernel = CheckedKernel::load(
        ctx,
        first_kernel::compile("vector_add.cu", VECTOR_ADD)?,
        "vector_add",
    )?;
    let stream = ctx.default_stream();
    let (h_a, h_b) = (random(n as usize, 1), random(n as usize, 2));
    let (d_a, d_b, mut d_out) = (
        stream.clone_htod(&h_a)?,
        stream.clone_htod(&h_b)?,
        stream.alloc_zeros::<f32>(n as usize)?,
    );
    let mut launch = kernel.launch_builder(&stream);
    // SAFETY: the kernel guards its index, and each buffer holds n elements.
    unsafe {
        launch
            .arg(&d_a)
            .arg(&d_b)
            .arg(&mut d_out)
            .arg(&n)
            .launch(LaunchConfig::for_num_elems(n as u32))
    }?;
    stream.synchronize()?;
    verify(&stream.clone_dtoh(&d_out)?, |i| h_a[i] + h_b[i]).map_err(|error| {
        Error::Device(format!(
            "{error}\nhelp: reinstall the driver; if that does not help, the card may be faulty"
        ))
    })
}

fn shorten(path: &Path) -> String {
    let in_home = std::env::home_dir()
        .and_then(|home| Some(Path::new("~").join(path.strip_prefix(home).ok()?)));
    in_home.as_deref().unwrap_or(path).display().to_string()
}
