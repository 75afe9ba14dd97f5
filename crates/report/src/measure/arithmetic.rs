//! More and more arithmetic on the same bytes, with chapter 13's kernels.

use std::fmt::Debug;
use std::sync::Arc;

use anyhow::Result;
use cudarc::driver::{CudaContext, DeviceRepr, PushKernelArg, ValidAsZeroBits};
use first_kernel_lessons::lesson;

use super::buffers::{BLOCK_SIZE, Buffers};
use super::{cpu, stopwatch};
use crate::data::Arithmetic;

pub fn sweep<T>(ctx: &Arc<CudaContext>, n: usize) -> Result<Vec<Arithmetic>>
where
    T: cpu::Float + DeviceRepr + ValidAsZeroBits + PartialEq + Debug + Send + Sync,
{
    let source = first_kernel_embedded_files::INTENSITY;
    let ptx = first_kernel_host::compile("kernels/intensity.cu", source)?;
    let kernel = ctx.load_module(ptx)?.load_function(T::KERNEL)?;
    let config = lesson::one_thread_each(n, BLOCK_SIZE);

    let input = |seed| -> Vec<T> { lesson::random(n, seed).into_iter().map(T::from).collect() };
    let (h_start, h_deposit, rate) = (input(1), input(2), T::from(1.001));
    let mut expected = vec![T::from(0.0); n];
    let mut h_out = expected.clone();
    let mut buffers = Buffers::new(ctx, n)?;
    let mut points = Vec::new();
    for rounds in [1, 4, 16, 64, 256, 1024, 4096] {
        let all_cores = stopwatch::clock(|| {
            cpu::on_all_cores(&h_start, &h_deposit, &mut expected, &|start, deposit, out| {
                cpu::grow(start, deposit, out, rate, rounds)
            });
            Ok(())
        })?;
        let count = i32::try_from(rounds)?;
        let launch = |buffers: &mut Buffers<T>| -> Result<()> {
            let mut launch = buffers.launch_builder(&kernel);
            launch.arg(&rate).arg(&count);
            // SAFETY: `T::KERNEL` is the kernel for T, takes these two further
            // arguments, and has a guard.
            unsafe { launch.launch(config) }?;
            Ok(())
        };
        let round_trip = stopwatch::clock(|| {
            buffers.copy_in(&h_start, &h_deposit)?;
            launch(&mut buffers)?;
            buffers.copy_out(&mut h_out)
        })?;
        // Every round raises every balance, so an earlier point's cannot pass.
        lesson::verify(&h_out, |i| expected[i])?;
        let launch_and_wait = stopwatch::clock(|| {
            launch(&mut buffers)?;
            buffers.wait()
        })?;
        points.push(Arithmetic { rounds, all_cores, launch_and_wait, round_trip });
        if all_cores.ms.max(launch_and_wait.ms) > stopwatch::LONG_MS {
            break;
        }
    }
    Ok(points)
}
