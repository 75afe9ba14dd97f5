//! Runs launches on a GPU.

use std::sync::Arc;

use first_kernel::cudarc::driver::sys::CUresult;
use first_kernel::cudarc::driver::{
    CudaContext, CudaModule, CudaSlice, CudaStream, DevicePtr, DriverError, LaunchConfig,
    PushKernelArg,
};
use first_kernel::cudarc::nvrtc::Ptx;
use first_kernel_runner::Gpu;
use first_kernel_runner::plan::{Passed, Step};
use first_kernel_runner::report::{Kind, Remark, Verdict};

use super::capture;

/// cudarc passes a value of a fixed size, of which the driver reads as much as the kernel takes.
/// No layout is larger than this.
type ValueSlot = [u8; 4096];

pub struct Card {
    stream: Arc<CudaStream>,
    /// Loaded for the first launch and then kept, so that its variables carry on to the next.
    module: Option<Arc<CudaModule>>,
    slices: Vec<CudaSlice<u8>>,
}

impl Gpu for Card {
    fn upload(&mut self, bytes: &[u8]) -> Result<(), Remark> {
        self.slices.push(self.stream.clone_htod(bytes).map_err(remark)?);
        Ok(())
    }

    fn launch(&mut self, ptx: &str, step: &Step, printed: &mut String) -> Result<(), Remark> {
        let launched = capture::printed_during(|| self.launch_and_wait(ptx, step));
        let result;
        (result, *printed) = launched.map_err(Remark::cannot_run)?;
        result.map_err(remark)
    }

    fn download(&mut self, buffer: usize) -> Result<Vec<u8>, Remark> {
        self.stream.clone_dtoh(&self.slices[buffer]).map_err(remark)
    }
}

impl Card {
    pub fn new(ctx: &Arc<CudaContext>) -> Self {
        Self { stream: ctx.default_stream(), module: None, slices: Vec::new() }
    }

    fn launch_and_wait(&mut self, ptx: &str, step: &Step) -> Result<(), DriverError> {
        let module = match &self.module {
            Some(module) => module,
            None => self.module.insert(self.stream.context().load_module(Ptx::from_src(ptx))?),
        };
        let function = module.load_function(&step.signature.kernel.name)?;
        for fill in &step.fills {
            let mut variable = module.get_global(&fill.symbol, &self.stream)?;
            self.stream.memcpy_htod(&fill.bytes, &mut variable.slice_mut(..fill.bytes.len()))?;
        }
        let address_of = |index: usize| self.slices[index].device_ptr(&self.stream).0;
        let slots =
            Vec::from_iter(step.arguments.iter().map(|passed| slot(&passed.bytes(address_of))));
        let lengths = step.signature.kernel.slice_lengths(|place| match step.arguments[place] {
            Passed::Buffer(index) => self.slices[index].len(),
            Passed::Value(_) | Passed::Struct(..) => 0,
        });
        let mut launch = self.stream.launch_builder(&function);
        for slot in &slots {
            launch.arg(slot);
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
}

fn slot(bytes: &[u8]) -> ValueSlot {
    let mut slot = [0; size_of::<ValueSlot>()];
    slot[..bytes.len()].copy_from_slice(bytes);
    slot
}

/// An error of the driver's, as a finding.
fn remark(DriverError(code): DriverError) -> Remark {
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
    Remark::new(
        Kind::Driver,
        format!("the launch failed: the CUDA driver returned {code:?}"),
        verdict,
    )
}
