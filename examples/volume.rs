//! Chapter 9: a launch in three dimensions.

use anyhow::{Result, ensure};
use clap::Parser;
use first_kernel::cudarc::driver::{LaunchConfig, PushKernelArg};
use first_kernel::lesson::{self, commas};

/// Builds a pyramid in a volume, and prints its slices.
#[derive(Parser)]
struct Args {
    /// The volume's width
    #[arg(long, default_value = "11", value_parser = lesson::size)]
    size: usize,
}

const WIDEST_PRINTED: usize = 14;

fn main() -> Result<()> {
    let Args { size } = lesson::args();
    let width = size as u32;
    let height = 9_u32;
    let depth = 5_u32;
    let row = size;
    let slice = row * height as usize;
    let voxels = slice * depth as usize;
    ensure!(
        i32::try_from(voxels).is_ok(),
        "this size is too large: an `int` cannot index {} voxels",
        commas(voxels)
    );

    let ctx = first_kernel::open()?;
    let stream = ctx.default_stream();
    println!("Device: {}", ctx.name()?);
    lesson::require_memory(&ctx, voxels * size_of::<i32>())?;
    let source = include_str!("../kernels/volume.cu");
    let ptx = first_kernel::compile("kernels/volume.cu", source)?;
    let kernel = ctx.load_module(ptx)?.load_function("pyramid")?;

    // ANCHOR: shape
    let config = LaunchConfig {
        grid_dim: (width.div_ceil(8), height.div_ceil(4), depth.div_ceil(4)),
        block_dim: (8, 4, 4),
        shared_mem_bytes: 0,
    };
    // ANCHOR_END: shape
    println!("Volume: {width} x {height} x {depth} = {} voxels", commas(voxels));
    println!("Launch: {:?} blocks of {:?}", config.grid_dim, config.block_dim);

    let mut d_out = stream.alloc_zeros::<i32>(voxels)?;
    let w = width as i32;
    let h = height as i32;
    let d = depth as i32;
    let mut launch = stream.launch_builder(&kernel);
    launch.arg(&mut d_out).arg(&w).arg(&h).arg(&d);
    // SAFETY: the buffer holds width * height * depth elements, and the kernel
    // guards all three axes.
    unsafe { launch.launch(config) }?;
    let h_out = stream.clone_dtoh(&d_out)?;

    if row <= WIDEST_PRINTED {
        print_side_by_side(&h_out, row, slice);
    }
    lesson::verify(&h_out, |i| {
        let x = (i % row) as i32;
        let y = (i % slice / row) as i32;
        let z = (i / slice) as i32;
        z + 1 - (x - w / 2).abs() - (y - h / 2).abs()
    })?;
    println!("All {} voxels match the CPU's.", commas(voxels));
    Ok(())
}

fn print_side_by_side(volume: &[i32], row: usize, slice: usize) {
    let mut titles = String::new();
    for z in 0..volume.len() / slice {
        titles += &format!("{:row$}  ", format!("z={z}"));
    }
    println!("{}", titles.trim_end());

    for start in (0..slice).step_by(row) {
        let mut line = String::new();
        for voxels in volume.chunks(slice) {
            for &voxel in &voxels[start..start + row] {
                line.push(if voxel > 0 { '#' } else { '.' });
            }
            line += "  ";
        }
        println!("{}", line.trim_end());
    }
}
