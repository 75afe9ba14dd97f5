//! A job's kernels and buffers on the device, and the steps of its round trip.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use cudarc::driver::{CudaContext, CudaSlice, CudaStream, LaunchConfig};
use cudarc::nvrtc::Ptx;
use first_kernel_checked_launch::CheckedKernel;

use super::job::Instance;
use super::plan::{AnyBuffer, Place, Plan, Step, Value};
use super::tolerance::Number;

/// The kernels of a job's file, each loaded when a plan first names it.
pub struct Kernels {
    ctx: Arc<CudaContext>,
    ptx: Ptx,
    loaded: BTreeMap<&'static str, CheckedKernel>,
}

impl Kernels {
    pub fn new(ctx: &Arc<CudaContext>, ptx: Ptx) -> Self {
        Self { ctx: ctx.clone(), ptx, loaded: BTreeMap::new() }
    }

    pub fn context(&self) -> &Arc<CudaContext> {
        &self.ctx
    }

    fn load_for(&mut self, plan: &Plan) -> Result<()> {
        for step in &plan.steps {
            let Step::Launch { kernel: name, config, .. } = step else { continue };
            if !self.loaded.contains_key(name) {
                self.loaded.insert(name, CheckedKernel::load(&self.ctx, self.ptx.clone(), name)?);
            }
            self.loaded[name].allow_shared_memory(config.shared_mem_bytes)?;
        }
        Ok(())
    }
}

pub struct Gpu<'a, In, Out> {
    pub stream: Arc<CudaStream>,
    kernels: &'a Kernels,
    plan: &'a Plan,
    d_inputs: Vec<CudaSlice<In>>,
    d_scratch: Vec<Box<dyn AnyBuffer>>,
    d_out: CudaSlice<Out>,
}

impl<'a, In: Number, Out: Number> Gpu<'a, In, Out> {
    /// Uploads the inputs, and makes the plan's other buffers.
    ///
    /// # Safety
    /// On these inputs, the kernels must stay within their arrays, leave the inputs as they are, and
    /// be free of races.
    pub unsafe fn new(kernels: &'a mut Kernels, instance: &'a Instance<In>) -> Result<Self> {
        let plan = &instance.plan;
        kernels.load_for(plan)?;
        let stream = kernels.ctx.default_stream();
        let mut d_inputs = Vec::new();
        for h_input in &instance.inputs {
            d_inputs.push(stream.clone_htod(h_input)?);
        }
        let mut d_scratch = Vec::new();
        for scratch in &plan.scratch {
            d_scratch.push((scratch.allocate)(&stream, scratch.len)?);
        }
        let d_out = stream.clone_htod(&vec![Out::UNSET; plan.results()])?;
        Ok(Self { stream, kernels, plan, d_inputs, d_scratch, d_out })
    }

    /// Queues every step of the plan.
    pub fn launch(&mut self) -> Result<()> {
        for step in &self.plan.steps {
            match step {
                Step::Launch { kernel, config, arguments } => {
                    self.launch_one(&self.kernels.loaded[kernel], *config, arguments)?;
                }
                Step::Clear(Place::Output) => self.d_out.clear(&self.stream)?,
                Step::Clear(Place::Scratch(index)) => self.d_scratch[*index].clear(&self.stream)?,
                Step::Clear(Place::Input(_)) => bail!("an input cannot be cleared"),
            }
        }
        Ok(())
    }

    fn launch_one(
        &self,
        kernel: &CheckedKernel,
        config: LaunchConfig,
        arguments: &[Value],
    ) -> Result<()> {
        let mut launch = kernel.launch_builder(&self.stream);
        for argument in arguments {
            match argument {
                Value::Buffer(buffer) => self.buffer(buffer.0).pass_to(&mut launch),
                Value::I32(number) => _ = launch.arg(number),
                Value::U32(number) => _ = launch.arg(number),
                Value::I64(number) => _ = launch.arg(number),
                Value::U64(number) => _ = launch.arg(number),
                Value::F32(number) => _ = launch.arg(number),
                Value::F64(number) => _ = launch.arg(number),
            }
        }
        // SAFETY: the arguments are checked, and the caller of `new` promised the rest. A kernel
        // writes to buffers that are passed by `&`, but they are ours alone and one stream orders
        // every use of them.
        unsafe { launch.launch(config) }?;
        Ok(())
    }

    fn buffer(&self, place: Place) -> &dyn AnyBuffer {
        match place {
            Place::Input(index) => &self.d_inputs[index],
            Place::Scratch(index) => self.d_scratch[index].as_ref(),
            Place::Output => &self.d_out,
        }
    }

    pub fn download(&self, h_out: &mut [Out]) -> Result<()> {
        self.stream.memcpy_dtoh(&self.d_out, h_out)?;
        self.stream.synchronize()?;
        Ok(())
    }

    pub fn round_trip(&mut self, h_inputs: &[&[In]], h_out: &mut [Out]) -> Result<()> {
        ensure!(h_out.len() == self.d_out.len(), "the output has the wrong length");
        // SAFETY: the wait comes before the borrows end, even after an error.
        let queued = unsafe { self.queue_round_trip(h_inputs, h_out) };
        let waited = self.stream.synchronize();
        queued?;
        waited?;
        Ok(())
    }

    /// Overwrites the last run's results, so that the next cannot pass on them.
    pub fn unset_output(&mut self) -> Result<()> {
        let h_unset = vec![Out::UNSET; self.d_out.len()];
        self.stream.memcpy_htod(&h_unset, &mut self.d_out)?;
        self.stream.synchronize()?;
        Ok(())
    }

    /// # Safety
    /// Leave the slices alone, and alive, until the stream has been waited for.
    unsafe fn queue_round_trip(&mut self, h_inputs: &[&[In]], h_out: &mut [Out]) -> Result<()> {
        for (h_input, d_input) in h_inputs.iter().zip(&mut self.d_inputs) {
            ensure!(h_input.len() == d_input.len(), "an input has the wrong length");
            self.stream.memcpy_htod(*h_input, d_input)?;
        }
        self.launch()?;
        self.stream.memcpy_dtoh(&self.d_out, h_out)?;
        Ok(())
    }
}
