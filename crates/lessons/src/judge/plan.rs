//! A chain's buffers and launches, written down before any is made.

use std::sync::Arc;

use anyhow::Result;
use cudarc::driver::{CudaSlice, CudaStream, LaunchConfig};
use first_kernel_checked_launch::CheckedLaunch;

use super::tolerance::Number;
use crate::lesson;

/// What the GPU is to do at one size. The judge makes the buffers once, and then queues the steps,
/// in order, for each run.
pub struct Plan {
    block_size: u32,
    /// The length of each output that was asked for. There must be one.
    pub(super) outputs: Vec<usize>,
    pub(super) scratch: Vec<Scratch>,
    pub(super) steps: Vec<Step>,
}

/// Stands for a buffer on the device.
#[derive(Clone, Copy, Debug)]
pub struct Buffer(pub(super) Place);

#[derive(Clone, Copy, Debug)]
pub(super) enum Place {
    Input(usize),
    Output,
    Scratch(usize),
}

/// One launch of a [`Plan`], which takes its arguments in the kernel's order.
pub struct PlannedLaunch<'a>(&'a mut Vec<Value>);

/// An argument of a launch: a [`Buffer`] or a number.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs, reason = "each is named for its type")]
#[non_exhaustive]
pub enum Value {
    Buffer(Buffer),
    I32(i32),
    U32(u32),
    I64(i64),
    U64(u64),
    F32(f32),
    F64(f64),
}

macro_rules! values {
    ($($type:ty => $variant:ident),*) => {$(
        impl From<$type> for Value {
            fn from(value: $type) -> Self {
                Self::$variant(value)
            }
        }
    )*};
}
values!(Buffer => Buffer, i32 => I32, u32 => U32, i64 => I64, u64 => U64, f32 => F32, f64 => F64);

pub(super) enum Step {
    Clear(Place),
    Launch { kernel: &'static str, config: LaunchConfig, arguments: Vec<Value> },
}

pub(super) struct Scratch {
    pub len: usize,
    pub element_bytes: usize,
    pub allocate: Allocate,
}

type Allocate = fn(&Arc<CudaStream>, usize) -> Result<Box<dyn AnyBuffer>>;

impl Plan {
    pub(super) fn new(block_size: u32) -> Self {
        Self { block_size, outputs: Vec::new(), scratch: Vec::new(), steps: Vec::new() }
    }

    /// One of the job's input arrays, counting from 0. No kernel may write to it.
    pub fn input(&self, index: usize) -> Buffer {
        Buffer(Place::Input(index))
    }

    /// The buffer that comes back, and is compared with the CPU's results. Call this once.
    pub fn output(&mut self, len: usize) -> Buffer {
        self.outputs.push(len);
        Buffer(Place::Output)
    }

    /// A buffer that never leaves the device. It holds nothing until a step writes to it.
    pub fn scratch<T: Number + 'static>(&mut self, len: usize) -> Buffer {
        let allocate = |stream: &Arc<CudaStream>, len| -> Result<Box<dyn AnyBuffer>> {
            // SAFETY: the host never reads it, and the caller of the judge answers for the kernels.
            Ok(Box::new(unsafe { stream.alloc::<T>(len) }?))
        };
        self.scratch.push(Scratch { len, element_bytes: size_of::<T>(), allocate });
        Buffer(Place::Scratch(self.scratch.len() - 1))
    }

    /// Adds a step that fills the output, or a scratch buffer, with zeros.
    pub fn clear(&mut self, buffer: Buffer) {
        self.steps.push(Step::Clear(buffer.0));
    }

    /// Adds a launch of the kernel with this name.
    pub fn launch(&mut self, kernel: &'static str, config: LaunchConfig) -> PlannedLaunch<'_> {
        self.steps.push(Step::Launch { kernel, config, arguments: Vec::new() });
        match self.steps.last_mut() {
            Some(Step::Launch { arguments, .. }) => PlannedLaunch(arguments),
            _ => unreachable!("a launch was just added"),
        }
    }

    /// A thread for each of `len` elements, in blocks of `--block-size`.
    pub fn one_thread_each(&self, len: usize) -> LaunchConfig {
        lesson::one_thread_each(len, self.block_size)
    }

    pub(super) fn results(&self) -> usize {
        self.outputs.iter().sum()
    }

    pub(super) fn scratch_bytes(&self) -> f64 {
        self.scratch.iter().map(|one| one.len as f64 * one.element_bytes as f64).sum()
    }
}

impl PlannedLaunch<'_> {
    /// Adds a [`Buffer`] or a number.
    pub fn arg(&mut self, value: impl Into<Value>) -> &mut Self {
        self.0.push(value.into());
        self
    }
}

/// A buffer on the device, whatever its elements.
pub(super) trait AnyBuffer {
    fn pass_to<'a>(&'a self, launch: &mut CheckedLaunch<'a>);
    fn clear(&mut self, stream: &Arc<CudaStream>) -> Result<()>;
}

impl<T: Number> AnyBuffer for CudaSlice<T> {
    fn pass_to<'a>(&'a self, launch: &mut CheckedLaunch<'a>) {
        launch.arg(self);
    }

    fn clear(&mut self, stream: &Arc<CudaStream>) -> Result<()> {
        stream.memset_zeros(self)?;
        Ok(())
    }
}
