//! Accounts that live on the device, and three ways to queue steps on them.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use first_kernel::cudarc::driver::sys::CUgraphInstantiate_flags;
use first_kernel::cudarc::driver::sys::CUstreamCaptureMode::*;
use first_kernel::cudarc::driver::{
    CudaContext, CudaFunction, CudaGraph, CudaSlice, CudaStream, LaunchConfig,
    PushKernelArg,
};
use first_kernel::lesson;

use crate::job::{Accounts, RATE};

/// What to do between the copy in and the copy out.
#[derive(Clone, Copy)]
pub enum Work {
    /// A launch for each of this many steps.
    Chained(u16),
    /// One launch that takes this many steps.
    Fused(u16),
    /// Whatever `capture` recorded.
    Replay,
}

pub struct Gpu {
    /// It holds the buffers' addresses, so it comes first, and is dropped first.
    graph: Option<CudaGraph>,
    stream: Arc<CudaStream>,
    one_step: CudaFunction,
    many_steps: CudaFunction,
    d_balance: CudaSlice<f32>,
    d_deposit: CudaSlice<f32>,
    config: LaunchConfig,
    n: i32,
}

impl Gpu {
    pub fn new(ctx: &Arc<CudaContext>, n: usize, block_size: u32) -> Result<Self> {
        let source = include_str!("../../kernels/resident.cu");
        let ptx = first_kernel::compile("kernels/resident.cu", source)?;
        let module = ctx.load_module(ptx)?;
        let stream = ctx.new_stream()?; // the default stream cannot be captured
        Ok(Self {
            graph: None,
            one_step: module.load_function("one_step")?,
            many_steps: module.load_function("many_steps")?,
            d_balance: stream.alloc_zeros(n)?,
            d_deposit: stream.alloc_zeros(n)?,
            config: lesson::one_thread_each(n, block_size),
            n: n.try_into()?,
            stream,
        })
    }

    pub fn stream(&self) -> Arc<CudaStream> {
        self.stream.clone()
    }

    /// Copies in, does the work, copies out, and waits.
    pub fn round_trip(
        &mut self,
        accounts: &mut Accounts,
        work: Work,
    ) -> Result<()> {
        let n = self.d_balance.len();
        ensure!(accounts.balance.len() == n, "there should be {n} balances");
        ensure!(accounts.deposit.len() == n, "there should be {n} deposits");
        // SAFETY: the wait comes before the borrow ends, even after an error.
        let queued = unsafe { self.queue_round_trip(accounts, work) };
        let waited = self.stream.synchronize();
        queued?;
        waited?;
        Ok(())
    }

    /// # Safety
    /// The accounts may be in pinned memory. Leave them alone, and alive, until the
    /// stream has been waited for.
    unsafe fn queue_round_trip(
        &mut self,
        accounts: &mut Accounts,
        work: Work,
    ) -> Result<()> {
        self.stream.memcpy_htod(accounts.balance, &mut self.d_balance)?;
        self.stream.memcpy_htod(accounts.deposit, &mut self.d_deposit)?;
        match work {
            Work::Chained(steps) => self.chained(steps)?,
            Work::Fused(steps) => self.fused(steps)?,
            Work::Replay => self.replay()?,
        }
        self.stream.memcpy_dtoh(&self.d_balance, accounts.balance)?;
        Ok(())
    }

    /// Queues a launch for each step.
    pub fn chained(&mut self, steps: u16) -> Result<()> {
        let mut launch = self.stream.launch_builder(&self.one_step);
        launch.arg(&mut self.d_balance).arg(&self.d_deposit);
        launch.arg(&self.n).arg(&RATE);
        for _ in 0..steps {
            // SAFETY: both buffers hold n floats, and the kernel has a guard.
            // The stream lets each launch finish before the next one starts.
            unsafe { launch.launch(self.config) }?;
        }
        Ok(())
    }

    /// Queues one launch that takes all the steps.
    pub fn fused(&mut self, steps: u16) -> Result<()> {
        let steps = i32::from(steps);
        let mut launch = self.stream.launch_builder(&self.many_steps);
        launch.arg(&mut self.d_balance).arg(&self.d_deposit);
        launch.arg(&self.n).arg(&RATE).arg(&steps);
        // SAFETY: as in `chained`, and `steps` is now the `int` that it must be.
        unsafe { launch.launch(self.config) }?;
        Ok(())
    }

    /// Records the chain without running it, and keeps the graph.
    pub fn capture(&mut self, steps: u16) -> Result<()> {
        self.stream.begin_capture(CU_STREAM_CAPTURE_MODE_THREAD_LOCAL)?;
        let queued = self.chained(steps);
        // End the capture even if that failed, or the stream stays in it.
        let captured = self.stream.end_capture(CUgraphInstantiate_flags(0));
        queued?;
        self.graph = captured?;
        Ok(())
    }

    pub fn replay(&mut self) -> Result<()> {
        let graph = self.graph.as_ref().context("nothing has been captured")?;
        graph.launch()?;
        Ok(())
    }
}
