//! Chapter 9: a job that the GPU wins, with the copies on the clock.

use anyhow::{Result, ensure};
use clap::Parser;
use first_kernel::cudarc::driver::{LaunchConfig, PushKernelArg};
use first_kernel::lesson;
use first_kernel::timing::Bench;
use rayon::prelude::*;

/// Times a narrow and a wide blur of 1920 x 1080 pixels, on the CPU and the GPU.
#[derive(Parser)]
struct Args {
    /// Roughly how many pixels [default: as stated above, or a few on the simulator]
    #[arg(long, value_parser = lesson::size)]
    size: Option<usize>,
    /// Timed runs of each part
    #[arg(long, default_value = "7", value_parser = lesson::repeats)]
    repeats: usize,
}

fn main() -> Result<()> {
    let args: Args = lesson::args();
    let ctx = first_kernel::open()?;
    let stream = ctx.default_stream();
    let mut bench = Bench::start(&ctx, "blur", args.repeats)?;

    let source = include_str!("../kernels/blur.cu");
    let ptx = first_kernel::compile("kernels/blur.cu", source)?;
    let kernel = ctx.load_module(ptx)?.load_function("blur")?;

    let size = bench.size(args.size, 1920 * 1080);
    let width = (size * 16 / 9).isqrt();
    let height = size.div_ceil(width);
    let pixels = width * height;
    ensure!(pixels <= i32::MAX as usize, "this size is too large for an `int`");
    lesson::require_memory(&ctx, 2 * pixels)?;
    println!("Picture: {width} x {height} pixels");

    // Noise will do, because the work is the same for any picture.
    let mut h_grey = vec![0_u8; pixels];
    fastrand::Rng::with_seed(1).fill(&mut h_grey);
    let mut d_grey = stream.alloc_zeros::<u8>(pixels)?;

    let config = LaunchConfig {
        grid_dim: (width.div_ceil(32) as u32, height.div_ceil(8) as u32, 1),
        block_dim: (32, 8, 1),
        shared_mem_bytes: 0,
    };

    for radius in [1, 15] {
        bench.section(format!("Radius {radius}"));
        let h_weights = dome(radius);

        let mut expected = vec![0_u8; pixels];
        let one_core = bench.clock("CPU, one core", || {
            for (y, row) in expected.chunks_mut(width).enumerate() {
                blur_row(&h_grey, &h_weights, radius, y, row);
            }
            Ok(())
        })?;

        let mut h_out = vec![0_u8; pixels];
        let all_cores = bench.clock("CPU, all cores", || {
            h_out.par_chunks_mut(width).enumerate().for_each(|(y, row)| {
                blur_row(&h_grey, &h_weights, radius, y, row);
            });
            Ok(())
        })?;
        lesson::verify(&h_out, |i| expected[i])?;
        h_out.fill(0); // so that the GPU cannot pass on the CPU's results

        let mut d_weights = stream.alloc_zeros::<u8>(h_weights.len())?;
        let mut d_out = stream.alloc_zeros::<u8>(pixels)?;
        let w = width as i32;
        let h = height as i32;
        let r = radius as i32;
        stream.synchronize()?;

        // ANCHOR: round_trip
        let round_trip = bench.clock("GPU, round trip", || {
            stream.memcpy_htod(&h_grey, &mut d_grey)?;
            stream.memcpy_htod(&h_weights, &mut d_weights)?;

            let mut launch = stream.launch_builder(&kernel);
            launch.arg(&d_grey).arg(&d_weights).arg(&mut d_out);
            launch.arg(&w).arg(&h).arg(&r);
            // SAFETY: the arguments match the kernel's. Both pictures hold w by h
            // pixels, and there is a weight for each neighbour within r. The
            // kernel guards both axes, and clamps each neighbour to the picture.
            unsafe { launch.launch(config) }?;

            stream.memcpy_dtoh(&d_out, &mut h_out)?;
            stream.synchronize()?;
            Ok(())
        })?;
        // ANCHOR_END: round_trip
        lesson::verify(&h_out, |i| expected[i])?;

        bench.clock("upload and download alone", || {
            stream.memcpy_htod(&h_grey, &mut d_grey)?;
            stream.memcpy_dtoh(&d_out, &mut h_out)?;
            stream.synchronize()?;
            Ok(())
        })?;
        bench.figure("speed-up over one core", one_core / round_trip, "times");
        bench.figure("speed-up over all cores", all_cores / round_trip, "times");
    }
    bench.finish();
    Ok(())
}

/// A square of weights that fall from 255 in the middle to 1 in the corners.
fn dome(radius: usize) -> Vec<u8> {
    let reach = radius * radius + 1;
    let mut weights = Vec::new();
    for j in 0..=2 * radius {
        for i in 0..=2 * radius {
            let distance_squared =
                i.abs_diff(radius).pow(2) + j.abs_diff(radius).pow(2);
            let closeness = reach.saturating_sub(distance_squared);
            weights.push((1 + 254 * closeness / reach) as u8);
        }
    }
    weights
}

/// Fills `out` with row `y` of the blurred picture.
fn blur_row(grey: &[u8], weights: &[u8], radius: usize, y: usize, out: &mut [u8]) {
    let width = out.len();
    let height = grey.len() / width;
    let side = 2 * radius + 1;
    let mut sums = vec![0_u32; width];
    let mut total_weight = 0;
    let mut padded = vec![0_u8; width + 2 * radius];

    for j in 0..side {
        // Repeat the row's end pixels, so that the inner loop need not clamp.
        let row = (y + j).saturating_sub(radius).min(height - 1);
        let pixels = &grey[row * width..(row + 1) * width];
        padded[..radius].fill(pixels[0]);
        padded[radius..radius + width].copy_from_slice(pixels);
        padded[radius + width..].fill(pixels[width - 1]);

        for i in 0..side {
            let weight = u32::from(weights[j * side + i]);
            total_weight += weight;
            // The compiler turns this loop into vector instructions.
            for (sum, &pixel) in sums.iter_mut().zip(&padded[i..]) {
                *sum += weight * u32::from(pixel);
            }
        }
    }
    // A division for each pixel would slow the CPU. This gives the same answers.
    let reciprocal = (1 << 54) / u64::from(total_weight) + 1;
    for x in 0..width {
        out[x] = ((u64::from(sums[x]) * reciprocal) >> 54) as u8;
    }
}
