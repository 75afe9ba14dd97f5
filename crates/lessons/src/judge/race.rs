//! Times a job at one size, every way, and checks each way's results.

use std::hint::black_box;
use std::sync::Arc;

use anyhow::Result;
use cudarc::driver::{CudaContext, PinnedHostSlice};

use super::gpu::{Gpu, Kernels};
use super::job::Work;
use super::tolerance::Number;
use crate::timing::Bench;

/// Median times, in milliseconds.
#[derive(Clone, Copy)]
pub struct Race {
    pub size: usize,
    pub launches: usize,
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
    bench: &Bench,
    work: &Work<In, Out>,
    kernels: &mut Kernels,
    n: usize,
) -> Result<Race> {
    let ctx = kernels.context().clone();
    let instance = work.at(n)?;
    let time_cpu = |label: &str, out: &mut [Out]| {
        bench.clock(label, || {
            work.on_cpu(&instance, black_box(out));
            Ok(())
        })
    };
    let (all_the_cores, the_gpu) = work.suspects();

    let mut expected = vec![Out::UNSET; instance.plan.results()];
    let one_core = on_one_core(|| time_cpu("CPU, one core", &mut expected))?;
    let mut h_out = vec![Out::UNSET; expected.len()];
    let all_cores = time_cpu("CPU, all cores", &mut h_out)?;
    work.tolerance.check(all_the_cores, &mut h_out, &expected)?;

    // SAFETY: the caller's promise.
    let mut gpu = unsafe { Gpu::new(kernels, &instance) }?;
    let stream = gpu.stream.clone();
    let launches = instance.plan.steps.len();
    let label = if launches == 1 { "kernel alone" } else { "kernels alone" };
    let kernel = bench.events(label, &stream, || gpu.launch())?;
    gpu.download(&mut h_out)?;
    work.tolerance.check(the_gpu, &mut h_out, &expected)?;

    gpu.unset_output()?;
    let ordinary: Vec<&[In]> = instance.inputs.iter().map(Vec::as_slice).collect();
    let round_trip =
        bench.clock("ordinary round trip", || gpu.round_trip(&ordinary, &mut h_out))?;
    work.tolerance.check(the_gpu, &mut h_out, &expected)?;

    let mut race =
        Race { size: n, launches, one_core, all_cores, kernel, round_trip, pinned: None };
    let mut pinned = match Pinned::copy_of(&ctx, &instance.inputs, &h_out) {
        Ok(pinned) => pinned,
        Err(reason) => {
            println!("  Skipped pinned memory, which the system refused: {reason}");
            return Ok(race);
        }
    };
    let mut inputs = Vec::new();
    for input in &pinned.inputs {
        inputs.push(input.as_slice()?);
    }
    let out = pinned.out.as_mut_slice()?;
    gpu.unset_output()?;
    race.pinned = Some(bench.clock("pinned round trip", || gpu.round_trip(&inputs, out))?);
    work.tolerance.check(the_gpu, out, &expected)?;
    Ok(race)
}

/// Runs `measure` where rayon has one thread to offer.
pub fn on_one_core(measure: impl FnOnce() -> Result<f64> + Send) -> Result<f64> {
    rayon::ThreadPoolBuilder::new().num_threads(1).build()?.install(measure)
}

/// A job's arrays in pinned memory.
struct Pinned<In, Out> {
    inputs: Vec<PinnedHostSlice<In>>,
    out: PinnedHostSlice<Out>,
}

impl<In: Number, Out: Number> Pinned<In, Out> {
    fn copy_of(ctx: &Arc<CudaContext>, h_inputs: &[Vec<In>], h_out: &[Out]) -> Result<Self> {
        let mut inputs = Vec::new();
        for h_input in h_inputs {
            inputs.push(pinned_copy(ctx, h_input)?);
        }
        Ok(Self { inputs, out: pinned_copy(ctx, h_out)? })
    }
}

fn pinned_copy<T: Number>(ctx: &Arc<CudaContext>, data: &[T]) -> Result<PinnedHostSlice<T>> {
    // SAFETY: the memory starts uninitialised, and is filled before it is read.
    let mut pinned = unsafe { ctx.alloc_pinned_with_flags::<T>(data.len(), 0) }?;
    let start = pinned.as_mut_ptr()?;
    // SAFETY: the new allocation is as long as `data`, and apart from it.
    unsafe { start.copy_from_nonoverlapping(data.as_ptr(), data.len()) };
    Ok(pinned)
}
