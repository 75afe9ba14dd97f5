//! Chapter 14's round trips. Each is skipped if its pinned memory is refused.

use std::sync::Arc;

use anyhow::Result;
use cudarc::driver::CudaContext;
use first_kernel_transfers::{Arrays, Job, Kernel, Lane, Mapped, Pinned, Pipeline, Staging};

use super::buffers::BLOCK_SIZE;
use super::stopwatch;
use crate::data::{Attempt, Transfers};

/// `pinned` is the system's answer to a request for the job's three arrays.
pub fn measure(ctx: &Arc<CudaContext>, job: &Job, pinned: Result<Pinned>) -> Result<Transfers> {
    let kernel = Kernel::load(ctx, BLOCK_SIZE)?;
    let [floor, pinned, overlapped] = match pinned {
        Ok(pinned) => copied(ctx, &kernel, job, pinned)?,
        Err(reason) => [skipped(&reason), skipped(&reason), skipped(&reason)],
    };
    Ok(Transfers { floor, pinned, overlapped, staged: staged(ctx, &kernel, job)? })
}

pub fn mapped(ctx: &Arc<CudaContext>, job: &Job) -> Result<Attempt> {
    let n = job.h_a.len();
    let mut pinned = match Pinned::zeros(ctx, n) {
        Ok(pinned) => pinned,
        Err(reason) => return Ok(skipped(&reason)),
    };
    pinned.fill(&job.h_a, &job.h_b)?;
    let mapped = Mapped::new(ctx, &Kernel::load(ctx, BLOCK_SIZE)?)?;
    let time = stopwatch::clock(|| mapped.add(&mut pinned, n))?;
    job.check(pinned.arrays()?.h_out)?;
    Ok(Attempt::Took(time))
}

/// The upload alone, the round trip in one piece, and the overlapped one.
fn copied(
    ctx: &Arc<CudaContext>,
    kernel: &Kernel,
    job: &Job,
    mut pinned: Pinned,
) -> Result<[Attempt; 3]> {
    let n = job.h_a.len();
    pinned.fill(&job.h_a, &job.h_b)?;
    let Arrays { h_a, h_b, h_out } = pinned.arrays()?;
    let mut lane = Lane::new(ctx, kernel, n)?;
    let floor = stopwatch::clock(|| lane.upload(h_a, h_b))?;
    let whole = stopwatch::checked(job, h_out, |out| lane.add(h_a, h_b, out))?;
    drop(lane);
    let mut pipeline = Pipeline::new(ctx, kernel, Pipeline::STREAMS, Pipeline::piece_for(n))?;
    let overlapped = stopwatch::checked(job, h_out, |out| pipeline.add(h_a, h_b, out))?;
    Ok([floor, whole, overlapped].map(Attempt::Took))
}

fn staged(ctx: &Arc<CudaContext>, kernel: &Kernel, job: &Job) -> Result<Attempt> {
    let n = job.h_a.len();
    let mut staging = match Staging::new(ctx, kernel, Staging::workers(), Staging::piece_for(n)) {
        Ok(staging) => staging,
        Err(reason) => return Ok(skipped(&reason)),
    };
    stopwatch::checked(job, &mut vec![0.0; n], |out| staging.add(&job.h_a, &job.h_b, out))
        .map(Attempt::Took)
}

fn skipped(reason: &anyhow::Error) -> Attempt {
    Attempt::Skipped(format!("{reason:#}"))
}
