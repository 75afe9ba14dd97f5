//! Takes the measurements, and checks the results of everything that it times.

mod addition;
mod arithmetic;
mod buffers;
mod cpu;
mod plan;
mod reuse;
mod stopwatch;
mod transfers;

use std::sync::Arc;

use anyhow::Result;
use cudarc::driver::CudaContext;
use cudarc::driver::sys::CUdevice_attribute::*;
use first_kernel_lessons::lesson::{self, counted};
use first_kernel_lessons::timing::Progress;
use first_kernel_transfers::{Job, Pinned};

use super::data::{FORMAT, Report};
pub use plan::Plan;

pub fn everything(ctx: &Arc<CudaContext>, plan: Plan) -> Result<Report> {
    let (lengths, sweep_elements) = (plan.sizes(), plan.sweep_elements());
    let stages = lengths.len() + 5;
    let mut stage = 0;
    let mut progress = None;
    let mut begin = |what: &str| {
        stage += 1;
        drop(progress.take());
        progress = Some(Progress::show(&format!("[{stage} of {stages}] {what}")));
    };

    let mut sizes = Vec::new();
    for n in lengths {
        begin(&format!("adding {}", counted(n, "pair")));
        sizes.push(addition::at_size(ctx, &Job::random(n))?);
    }
    let job = Job::random(plan.elements);
    begin("block sizes");
    let block_sizes = addition::block_sizes(ctx, &job)?;
    begin("transfers");
    let transfers = transfers::measure(ctx, &job, Pinned::zeros(ctx, plan.elements))?;
    drop(job);
    begin("reuse");
    let reuse = reuse::sweep(ctx, sweep_elements)?;
    begin("arithmetic in f32");
    let arithmetic_f32 = arithmetic::sweep::<f32>(ctx, sweep_elements)?;
    begin("arithmetic in f64");
    let arithmetic_f64 = arithmetic::sweep::<f64>(ctx, sweep_elements)?;

    let ask = |attribute| ctx.attribute(attribute).map_or(0.0, f64::from);
    let rated = 2.0
        * (ask(CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE) / 1e6)
        * (ask(CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH) / 8.0);
    Ok(Report {
        format: FORMAT,
        card: ctx.name()?,
        recorded: None,
        cpu_threads: rayon::current_num_threads(),
        debug_build: cfg!(debug_assertions),
        rated_gb_per_s: (rated >= 1.0 && !lesson::is_integrated(ctx)).then_some(rated),
        l2_cache_bytes: ask(CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE) as usize,
        sizes,
        block_sizes,
        transfers,
        sweep_elements,
        reuse,
        arithmetic_f32,
        arithmetic_f64,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::Attempt;

    #[test]
    fn every_measurement_runs_and_is_verified() {
        let ctx = first_kernel_host::open().unwrap();
        let report = everything(&ctx, Plan { elements: 1003 }).unwrap();
        assert_eq!(report.largest().elements, 1003);
        assert!(report.techniques().iter().all(|(_, attempt)| attempt.time().is_some()));
        for size in &report.sizes {
            assert!(size.copy_in.ms + size.copy_out.ms <= size.round_trip.ms, "{size:?}");
        }
    }

    #[test]
    fn refused_memory_skips_only_what_needs_it() {
        let (ctx, refusal) = (first_kernel_host::open().unwrap(), anyhow::anyhow!("no room"));
        let transfers = transfers::measure(&ctx, &Job::random(257), Err(refusal)).unwrap();
        for attempt in [transfers.floor, transfers.pinned, transfers.overlapped] {
            assert!(matches!(attempt, Attempt::Skipped(reason) if reason == "no room"));
        }
        assert!(transfers.staged.time().is_some());
    }
}
