//! Times a job at one size, every way, and checks each way's results.

use std::hint::black_box;
use std::sync::Arc;

use anyhow::Result;
use first_kernel::cudarc::driver::{
    CudaContext, CudaSlice, CudaStream, PinnedHostSlice,
};
use first_kernel::timing::Bench;
use first_kernel::{CheckedKernel, lesson};
use rayon::prelude::*;

use super::{Job, Number};

/// Median times, in milliseconds.
#[derive(Clone, Copy)]
pub struct Race {
    pub results: usize,
    pub one_core: f64,
    pub all_cores: f64,
    pub kernel: f64,
    pub round_trip: f64,
    /// `None` if the system refused the memory.
    pub pinned: Option<f64>,
}

impl Race {
    /// The time to beat. A small job is done before the other cores are awake.
    pub fn cpu(&self) -> f64 {
        self.one_core.min(self.all_cores)
    }
}

/// # Safety
/// As for [`super::run`].
pub unsafe fn run<In: Number, Out: Number>(
    ctx: &Arc<CudaContext>,
    bench: &Bench,
    job: &Job<In, Out>,
    kernel: &CheckedKernel,
    n: usize,
    block_size: u32,
) -> Result<Race> {
    let h_inputs = (job.inputs)(n);
    let (mut expected, mut h_out) = (vec![Out::UNSET; n], vec![Out::UNSET; n]);
    let one_core = bench.clock("CPU, one core", || {
        (job.cpu)(&h_inputs, 0, black_box(&mut expected));
        Ok(())
    })?;
    let check = |who, h_out: &mut [Out]| job.tolerance.check(who, h_out, &expected);

    let share = n.div_ceil(rayon::current_num_threads());
    let all_cores = bench.clock("CPU, all cores", || {
        let shares = h_out.par_chunks_mut(share).enumerate();
        shares.for_each(|(number, out)| (job.cpu)(&h_inputs, number * share, out));
        Ok(())
    })?;
    check("all cores (does the CPU function start at `first`?)", &mut h_out)?;

    let stream = ctx.default_stream();
    let d_inputs = h_inputs.iter().map(|h_input| stream.clone_htod(h_input));
    let mut gpu = Gpu {
        stream: &stream,
        kernel,
        block_size,
        d_inputs: d_inputs.collect::<Result<_, _>>()?,
        d_out: stream.clone_htod(&h_out)?,
    };
    let kernel = bench.events("kernel alone", &stream, || gpu.launch())?;
    stream.memcpy_dtoh(&gpu.d_out, &mut h_out)?;
    check("the kernel", &mut h_out)?;

    let mut time = |label, h_inputs: &[&[In]], h_out: &mut [Out]| {
        gpu.unset(h_out)?;
        let time = bench.clock(label, || gpu.round_trip(h_inputs, h_out))?;
        check("the kernel", h_out).map(|()| time)
    };
    let ordinary: Vec<_> = h_inputs.iter().map(Vec::as_slice).collect();
    let round_trip = time("ordinary round trip", &ordinary, &mut h_out)?;

    let inputs: Result<Vec<_>> =
        h_inputs.iter().map(|h| pinned_copy(ctx, h)).collect();
    let pinned = match inputs
        .and_then(|inputs| Ok((inputs, pinned_copy(ctx, &h_out)?)))
    {
        Ok((inputs, mut out)) => {
            let slices: Result<Vec<_>, _> =
                inputs.iter().map(|h| h.as_slice()).collect();
            Some(time("pinned round trip", &slices?, out.as_mut_slice()?)?)
        }
        Err(reason) => {
            println!("  Skipped pinned memory, which the system refused: {reason}");
            None
        }
    };
    Ok(Race { results: n, one_core, all_cores, kernel, round_trip, pinned })
}

/// A job's device buffers. Only `run` makes one, under its caller's promise.
struct Gpu<'a, In, Out> {
    stream: &'a Arc<CudaStream>,
    kernel: &'a CheckedKernel,
    block_size: u32,
    d_inputs: Vec<CudaSlice<In>>,
    d_out: CudaSlice<Out>,
}

impl<In: Number, Out: Number> Gpu<'_, In, Out> {
    fn round_trip(&mut self, h_inputs: &[&[In]], h_out: &mut [Out]) -> Result<()> {
        let mut queue = || {
            for (h_input, d_input) in h_inputs.iter().zip(&mut self.d_inputs) {
                self.stream.memcpy_htod(*h_input, d_input)?;
            }
            self.launch()?;
            anyhow::Ok(self.stream.memcpy_dtoh(&self.d_out, h_out)?)
        };
        // Wait even after an error: the device may still be using pinned memory.
        let (queued, waited) = (queue(), self.stream.synchronize());
        queued.and(waited.map_err(Into::into))
    }

    fn launch(&mut self) -> Result<()> {
        let n = self.d_out.len();
        let len = i32::try_from(n)?;
        let mut launch = self.kernel.launch_builder(self.stream);
        for d_input in &self.d_inputs {
            launch.arg(d_input);
        }
        launch.arg(&mut self.d_out).arg(&len);
        // SAFETY: the arguments are checked, and `run`'s caller promised the rest.
        Ok(unsafe { launch.launch(lesson::one_thread_each(n, self.block_size)) }?)
    }

    /// Overwrites the last run's results on the device.
    fn unset(&mut self, h_unset: &[Out]) -> Result<()> {
        self.stream.memcpy_htod(h_unset, &mut self.d_out)?;
        Ok(self.stream.synchronize()?)
    }
}

fn pinned_copy<T: Number>(
    ctx: &Arc<CudaContext>,
    data: &[T],
) -> Result<PinnedHostSlice<T>> {
    // SAFETY: the memory starts uninitialised, and is filled before it is read.
    let mut pinned = unsafe { ctx.alloc_pinned_with_flags::<T>(data.len(), 0) }?;
    // SAFETY: the new allocation is as long as `data`, and apart from it.
    unsafe {
        pinned.as_mut_ptr()?.copy_from_nonoverlapping(data.as_ptr(), data.len())
    };
    Ok(pinned)
}
