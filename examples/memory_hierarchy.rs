//! Chapter 3: the size, latency and bandwidth of each level of a GPU's memory.

use std::sync::Arc;

use anyhow::Result;
use clap::Parser;
use first_kernel::cudarc::driver::sys::CUdevice_attribute::*;
use first_kernel::cudarc::driver::{
    CudaFunction, CudaSlice, CudaStream, LaunchConfig, PushKernelArg,
};
use first_kernel::lesson;
use first_kernel::timing::Bench;

/// Measures a GPU's caches and memory, and how more warps hide their latency.
#[derive(Parser)]
struct Args {
    /// Elements in the largest array [default: 16 times the L2 cache]
    #[arg(long, value_parser = lesson::size)]
    size: Option<usize>,
}

const REPEATS: usize = 5;
/// An array is made of rows, with one element for each lane of a warp.
const ROW: usize = 32;
/// This fits in the L1 cache of any card.
const SMALL_ARRAY: usize = 4096;

/// An array in which each element holds the index of the next one to visit.
struct Chain {
    /// The rows, in the order of the visits. It is random, so that no cache can
    /// guess the next one.
    order: Vec<usize>,
    h_next: Vec<u32>,
    d_next: CudaSlice<u32>,
}

fn main() -> Result<()> {
    let args: Args = lesson::args();
    let ctx = first_kernel::open()?;
    let stream = ctx.default_stream();
    let mut bench = Bench::start(&ctx, "memory_hierarchy", REPEATS)?;

    let source = include_str!("../kernels/memory_hierarchy.cu");
    let ptx = first_kernel::compile("kernels/memory_hierarchy.cu", source)?;
    let module = ctx.load_module(ptx)?;
    let chase = module.load_function("chase")?;
    let read_l1 = module.load_function("read_l1")?;
    let read_past_l1 = module.load_function("read_past_l1")?;

    let sms = ctx.attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT)? as usize;
    let threads =
        ctx.attribute(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR)?;
    let registers =
        ctx.attribute(CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_MULTIPROCESSOR)?;
    let shared =
        ctx.attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR)?;
    let l2_bytes = ctx.attribute(CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE)? as usize;
    let (_, memory_bytes) = ctx.mem_get_info()?;
    let all_threads = sms * threads as usize;
    let is_simulated = first_kernel::is_simulator(&ctx);
    if !is_simulated {
        bench.section("The card");
        bench.count("SMs", sms, "");
        bench.count("threads on each SM", threads as usize, "");
        bench.count("threads on the card", all_threads, "");
        bench.figure("registers on each SM", f64::from(4 * registers) / 1e3, "kB");
        bench.figure("shared memory on each SM", f64::from(shared) / 1e3, "kB");
        bench.figure("L2 cache", l2_bytes as f64 / 1e6, "MB");
        bench.figure("device memory", memory_bytes as f64 / 1e9, "GB");
    }

    let l2_elements = l2_bytes / size_of::<u32>();
    let largest = bench.size(args.size, 16 * l2_elements);
    lesson::require_memory(&ctx, (largest + l2_elements) * size_of::<u32>())?;
    let whole_card = launch_config(all_threads / 256, 256);
    // The simulator only checks the results, which a few loads are enough for.
    let loads = |on_a_gpu: usize| if is_simulated { 10 } else { on_a_gpu };

    // The size of an array decides which level it is read from.
    let levels = [
        ("L1 cache", SMALL_ARRAY, &read_l1, 500),
        ("L2 cache", l2_elements / 4, &read_past_l1, 500),
        ("Device memory", largest, &read_past_l1, 200),
    ];
    for (level, len, read, reads) in levels {
        let mut chain = make_chain(&stream, len)?;
        let steps = loads(20_000);
        bench.section(level);
        bench.figure("array", (4 * chain.h_next.len()) as f64 / 1e6, "MB");
        chase_on_cpu(&bench, &chain, steps)?;
        let one_thread = launch_config(1, 1);
        chase_on_gpu(&bench, &stream, &chase, &mut chain, one_thread, steps)?;
        read_on_gpu(&bench, &stream, read, &chain, whole_card, loads(reads))?;
    }

    let mut chain = make_chain(&stream, largest)?;
    let launches = [
        ("1 thread", launch_config(1, 1)),
        ("1 warp", launch_config(1, 32)),
        ("8 warps", launch_config(1, 256)),
        ("32 warps", launch_config(1, 1024)),
        ("Every SM full", whole_card),
    ];
    for (name, config) in launches {
        bench.section(name);
        chase_on_gpu(&bench, &stream, &chase, &mut chain, config, loads(500))?;
    }
    bench.finish();
    Ok(())
}

fn launch_config(blocks: usize, block_size: u32) -> LaunchConfig {
    LaunchConfig {
        grid_dim: (blocks as u32, 1, 1),
        block_dim: (block_size, 1, 1),
        shared_mem_bytes: 0,
    }
}

fn make_chain(stream: &Arc<CudaStream>, len: usize) -> Result<Chain> {
    let rows = len.div_ceil(ROW).max(1);
    let mut order: Vec<usize> = (0..rows).collect();
    fastrand::Rng::with_seed(1).shuffle(&mut order);

    let mut h_next = vec![0; rows * ROW];
    for visit in 0..rows {
        let from = order[visit];
        let to = order[(visit + 1) % rows];
        for lane in 0..ROW {
            h_next[from * ROW + lane] = (to * ROW + lane) as u32;
        }
    }
    let d_next = stream.clone_htod(&h_next)?;
    Ok(Chain { order, h_next, d_next })
}

/// Where a thread is after some steps. The warps start evenly spaced along the
/// chain, so that none finds another's rows in a cache.
fn place_of(chain: &Chain, thread: usize, threads: usize, steps: usize) -> u32 {
    let rows = chain.order.len();
    let start = thread / ROW * rows / threads.div_ceil(ROW);
    let row = chain.order[(start + steps) % rows];
    (row * ROW + thread % ROW) as u32
}

fn chase_on_cpu(bench: &Bench, chain: &Chain, steps: usize) -> Result<()> {
    let mut place = place_of(chain, 0, 1, 0);
    let mut steps_taken = 0;
    let ms = bench.clock("chase on one CPU core", || {
        for _ in 0..steps {
            place = chain.h_next[place as usize];
        }
        steps_taken += steps;
        Ok(())
    })?;
    lesson::verify(&[place], |_| place_of(chain, 0, 1, steps_taken))?;
    bench.figure("latency on the CPU", ms * 1e6 / steps as f64, "ns");
    Ok(())
}

fn chase_on_gpu(
    bench: &Bench,
    stream: &Arc<CudaStream>,
    kernel: &CudaFunction,
    chain: &mut Chain,
    config: LaunchConfig,
    steps: usize,
) -> Result<()> {
    let threads = (config.grid_dim.0 * config.block_dim.0) as usize;
    let mut h_places = Vec::new();
    for thread in 0..threads {
        h_places.push(place_of(chain, thread, threads, 0));
    }
    let mut d_places = stream.clone_htod(&h_places)?;

    // Each launch carries on from the last. One that started again would find
    // its rows in the L2 cache.
    let mut steps_taken = 0;
    let steps_each = steps as i32;
    let ms = bench.events("chase on the GPU", stream, || {
        let mut launch = stream.launch_builder(kernel);
        launch.arg(&chain.d_next).arg(&mut d_places).arg(&steps_each);
        // SAFETY: the kernel takes two unsigned buffers and an int. Each thread
        // has a place of its own, and every value in both buffers is an index
        // into `d_next`.
        unsafe { launch.launch(config) }?;
        steps_taken += steps;
        Ok(())
    })?;
    let h_places = stream.clone_dtoh(&d_places)?;
    lesson::verify(&h_places, |i| place_of(chain, i, threads, steps_taken))?;

    // The next experiment must start on fresh rows too.
    let rows = chain.order.len();
    chain.order.rotate_left(steps_taken % rows);

    bench.figure("latency", ms * 1e6 / steps as f64, "ns");
    bench.figure("loads in a microsecond", (threads * steps) as f64 / ms / 1e3, "");
    Ok(())
}

fn read_on_gpu(
    bench: &Bench,
    stream: &Arc<CudaStream>,
    kernel: &CudaFunction,
    chain: &Chain,
    config: LaunchConfig,
    reads: usize,
) -> Result<()> {
    let threads = (config.grid_dim.0 * config.block_dim.0) as usize;
    let mut d_sums = stream.alloc_zeros::<u32>(threads)?;
    let groups = (chain.h_next.len() / 4) as u32;
    let reads_each = reads as i32;
    let ms = bench.events("read with every SM full", stream, || {
        let mut launch = stream.launch_builder(kernel);
        launch.arg(&chain.d_next).arg(&groups).arg(&reads_each).arg(&mut d_sums);
        // SAFETY: the arguments match the kernel's. It reads only whole groups
        // of `d_next`, whose start is aligned for them, as every allocation is.
        // Each thread writes a sum of its own.
        unsafe { launch.launch(config) }?;
        Ok(())
    })?;

    let mut expected = vec![0u32; threads];
    let mut place = 0;
    for _ in 0..reads {
        for sum in &mut expected {
            for number in &chain.h_next[place..place + 4] {
                *sum = sum.wrapping_add(*number);
            }
            place += 4;
            if place == chain.h_next.len() {
                place = 0;
            }
        }
    }
    lesson::verify(&stream.clone_dtoh(&d_sums)?, |i| expected[i])?;

    let bytes = threads * reads * 4 * size_of::<u32>();
    bench.figure("bandwidth", bytes as f64 / ms / 1e6, "GB/s");
    Ok(())
}
