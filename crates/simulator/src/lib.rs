//! Runs CUDA kernels without a GPU, and names the line and thread of a mistake.
//!
//! The simulator interprets PTX, the assembly language that NVIDIA's compilers emit. It has two doors:
//! [`Module`] runs one kernel and returns findings and a trace, and `driver::install` takes the
//! place of NVIDIA's driver, so that a whole program runs unchanged.
//!
//! ```
//! use first_kernel_sim::{Arg, FindingKind, Launch, Module};
//!
//! // out[threadIdx.x] = threadIdx.x, with no guard
//! let module = Module::parse(
//!     ".version 8.0
//!      .entry count(.param .u64 out) {
//!          .reg .b32 %i; .reg .b64 %at;
//!          ld.param.u64 %at, [out];
//!          mov.u32 %i, %tid.x;
//!          mad.wide.u32 %at, %i, 1, %at;
//!          st.global.u8 [%at], %i;
//!      }",
//! )?;
//! let mut out = [0; 3];
//! let outcome = module.run("count", &Launch::new([1, 1, 1], [4, 1, 1]), &mut [Arg::Output(&mut out)])?;
//! assert_eq!(out, [0, 1, 2]);
//! assert_eq!(outcome.findings[0].kind, FindingKind::OutOfBounds);
//! # Ok::<(), first_kernel_sim::Error>(())
//! ```

#![deny(unsafe_code)]
#![cfg_attr(not(feature = "driver"), forbid(unsafe_code))]
#![warn(missing_docs)]

mod alu;
mod card;
#[doc(hidden)]
pub mod checking;
mod checks;
#[doc(hidden)]
#[allow(missing_docs)]
pub mod debug;
mod decode;
#[cfg(feature = "driver")]
#[allow(unsafe_code)]
pub mod driver;
mod error;
mod flow;
mod help;
mod instance;
mod job;
mod lanes;
mod launch;
mod lineage;
mod machine;
mod memory;
mod meter;
#[cfg(all(feature = "driver", windows, target_env = "gnu"))]
#[allow(unsafe_code)]
mod mingw;
mod module;
mod program;
mod report;
mod run;
mod session;
mod signature;
mod source;
mod target;
mod totals;
mod trace;
mod types;
mod writer;

use first_kernel_ptx::{self as ptx, names};

#[doc(hidden)]
pub use alu::{half_bits, half_value};
pub use checks::AccessKind;
pub use error::Error;
pub use first_kernel_compilation::Caller;
pub use first_kernel_profile::{
    Advice, Cost, Counts, LineProfile, Profile, SECTOR_BYTES, side_by_side,
};
pub use first_kernel_types::{Declaration, Number, RustType};
pub use launch::{DEFAULT_BUDGET, Launch, Thread};
pub use module::{Arg, Module, Outcome};
pub use ptx::attached::attach_source;
pub use report::{Access, Finding, FindingKind, Site};
pub use session::{BufferId, Checkpoint, Passed, Session};
pub use signature::{Kernel, Parameter, ParameterKind};
pub use target::Target;
pub use totals::{FirstWrite, Threads, Totals};
pub use trace::{LaneAccess, Trace, WarpAccess};
