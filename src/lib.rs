//! Write a first CUDA program in Rust, with or without a GPU.
//!
//! This is the crate behind the book *First Kernel*. Its programs are plain [`cudarc`], apart from
//! two calls: [`open`] picks a GPU or the simulator, and [`compile`] turns CUDA C++ into PTX.
//! [`compile_rust`] does the same for a kernel in Rust.
//!
//! ```
//! use first_kernel::cudarc::driver::{LaunchConfig, PushKernelArg};
//!
//! let ctx = first_kernel::open()?;
//! let ptx = first_kernel::compile("vector_add.cu", include_str!("../kernels/vector_add.cu"))?;
//! let kernel = ctx.load_module(ptx)?.load_function("vector_add")?;
//!
//! let stream = ctx.default_stream();
//! let d_a = stream.clone_htod(&[1.0f32, 2.0, 3.0])?;
//! let mut d_out = stream.alloc_zeros::<f32>(3)?;
//! let mut launch = stream.launch_builder(&kernel);
//! launch.arg(&d_a).arg(&d_a).arg(&mut d_out).arg(&3i32);
//! // SAFETY: the arguments match the kernel's, and each buffer holds 3 elements.
//! unsafe { launch.launch(LaunchConfig::for_num_elems(3)) }?;
//! assert_eq!(stream.clone_dtoh(&d_out)?, [2.0, 4.0, 6.0]);
//! # Ok::<(), first_kernel::Error>(())
//! ```

#![warn(missing_docs)]

pub use cudarc;
pub use first_kernel_checked_launch::{Argument, CheckedKernel, CheckedLaunch};
pub use first_kernel_host::{Compiled, Compiler, Error};
pub use first_kernel_host::{compile, is_simulator, open, source_text};
pub use first_kernel_host::{compile_rust, compile_rust_with_modules, set_up_rust};
pub use first_kernel_host_exercises::exercise;
#[doc(inline)]
pub use first_kernel_lab as lab;
pub use first_kernel_lessons::{judge, lesson, timing};
pub use first_kernel_sim as simulator;
#[doc(inline)]
pub use first_kernel_transfers as transfers;
pub use first_kernel_views::plot;
