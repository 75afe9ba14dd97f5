//! Runs launches through the CUDA driver: a GPU's, or the simulator in its place.

use std::collections::HashMap;
use std::sync::Arc;

use first_kernel::cudarc::driver::sys::CUresult;
use first_kernel::cudarc::driver::{
    CudaContext, CudaModule, CudaSlice, CudaStream, DevicePtr, DriverError, LaunchConfig,
    PushKernelArg,
};
use first_kernel::cudarc::nvrtc::Ptx;
use first_kernel_sim::driver::peek;

use first_kernel_runner::buffer::Buffer;
use first_kernel_runner::plan::{Passed, Step};
use first_kernel_runner::report::{Remark, Verdict};

/// cudarc passes a value of a fixed size, of which the driver reads as much as the kernel takes.
/// No layout is larger than this.
type ValueSlot = [u8; 4096];

pub struct Driver {
    stream: Arc<CudaStream>,
    is_simulator: bool,
    ptx: Ptx,
    /// Loaded for the first launch and then kept, so that its variables carry on to the next.
    module: Option<Arc<CudaModule>>,
    /// By their places among the plan's buffers.
    slices: HashMap<usize, CudaSlice<u8>>,
}

impl Driver {
    pub fn new(ctx: &Arc<CudaContext>, ptx: Ptx) -> Self {
        Self {
            stream: ctx.default_stream(),
            is_simulator: first_kernel::is_simulator(ctx),
            ptx,
            module: None,
            slices: HashMap::new(),
        }
    }

    /// Uploads the launch's buffers, except those that the device already has.
    pub fn upload(&mut self, step: &Step, buffers: &[Buffer]) -> Result<(), DriverError> {
        for (_, index) in step.buffers() {
            if self.slices.contains_key(&index) {
                continue;
            }
            let buffer = &buffers[index];
            let slice = if self.is_simulator && buffer.is_written.is_some() {
                // SAFETY: any bytes are valid. An upload would count as writing them.
                unsafe { self.stream.alloc(buffer.bytes.len()) }?
            } else {
                self.stream.clone_htod(&buffer.bytes)?
            };
            self.slices.insert(index, slice);
        }
        Ok(())
    }

    /// Its buffers must have been uploaded.
    pub fn launch_and_wait(&mut self, step: &Step) -> Result<(), DriverError> {
        let module = match &self.module {
            Some(module) => module,
            None => self.module.insert(self.stream.context().load_module(self.ptx.clone())?),
        };
        let function = module.load_function(&step.signature.kernel.name)?;
        let slots: Vec<ValueSlot> = step.arguments.iter().map(slot).collect();
        let lengths = step.signature.kernel.slice_lengths(|place| match step.arguments[place] {
            Passed::Buffer(index) => self.slices[&index].len(),
            Passed::Value(_) => 0,
        });
        let mut launch = self.stream.launch_builder(&function);
        for (passed, slot) in step.arguments.iter().zip(&slots) {
            match passed {
                Passed::Value(_) => launch.arg(slot),
                Passed::Buffer(index) => launch.arg(&self.slices[index]),
            };
        }
        for length in &lengths {
            launch.arg(length);
        }
        let config = LaunchConfig {
            grid_dim: step.launch.grid.into(),
            block_dim: step.launch.block.into(),
            shared_mem_bytes: step.launch.shared_bytes,
        };
        // SAFETY: the plan fitted each argument to its parameter. The kernel is given no host
        // memory, and its buffers are only ever read as bytes.
        unsafe { launch.launch(config) }?;
        self.stream.synchronize()
    }

    pub fn download(&self, step: &Step, buffers: &mut [Buffer]) -> Result<(), DriverError> {
        for (_, index) in step.buffers() {
            let (slice, buffer) = (&self.slices[&index], &mut buffers[index]);
            let (address, _in_use) = slice.device_ptr(&self.stream);
            // On the simulator, a download of unwritten memory would be a finding.
            let peeked = if self.is_simulator { peek(address, slice.len()) } else { None };
            let Some((bytes, is_written)) = peeked else {
                buffer.bytes = self.stream.clone_dtoh(slice)?;
                continue;
            };
            for (at, byte) in bytes.into_iter().enumerate() {
                if is_written[at] {
                    buffer.bytes[at] = byte;
                }
            }
            buffer.is_written = is_written.contains(&false).then_some(is_written);
        }
        Ok(())
    }
}

fn slot(passed: &Passed) -> ValueSlot {
    let mut slot = [0; size_of::<ValueSlot>()];
    if let Passed::Value(bytes) = passed {
        slot[..bytes.len()].copy_from_slice(bytes);
    }
    slot
}

/// An error of the driver's, as a finding.
pub fn remark(DriverError(code): DriverError) -> Remark {
    use CUresult::*;
    let verdict = match code {
        CUDA_ERROR_ILLEGAL_ADDRESS
        | CUDA_ERROR_MISALIGNED_ADDRESS
        | CUDA_ERROR_INVALID_ADDRESS_SPACE
        | CUDA_ERROR_ILLEGAL_INSTRUCTION
        | CUDA_ERROR_INVALID_PC
        | CUDA_ERROR_HARDWARE_STACK_ERROR
        | CUDA_ERROR_ASSERT
        | CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES
        | CUDA_ERROR_LAUNCH_FAILED => Verdict::Mistake,
        _ => Verdict::CannotTell,
    };
    let message = format!("error: the launch failed: the CUDA driver returned {code:?}");
    Remark { kind: "driver".into(), line: None, message, verdict }
}
