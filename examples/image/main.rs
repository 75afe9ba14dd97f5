//! Chapter 9: one thread for each pixel of a picture.

mod cpu;
mod flags;
mod picture;
mod png_file;
mod scene;

use anyhow::{Result, ensure};
use first_kernel::cudarc::driver::{LaunchConfig, PushKernelArg};
use first_kernel::lesson::{self, commas};

use flags::{Args, Guard, Show};
use picture::Picture;

/// A pixel's three colours, its grey and its edge.
const BYTES_PER_PIXEL: usize = 5;
const MAX_BLOCKS_DOWN: u32 = 65_535;

fn main() -> Result<()> {
    let args: Args = lesson::args();
    let ctx = first_kernel::open()?;
    let stream = ctx.default_stream();
    println!("Device: {}", ctx.name()?);

    let check_size = |width, height| {
        let pixels = picture::checked_pixels(width, height)?;
        lesson::require_memory(&ctx, pixels * BYTES_PER_PIXEL)
    };
    let Picture { width, height, rgb: h_rgb } = if let Some(input) = &args.input {
        png_file::refuse_to_overwrite(input, &args.output)?;
        png_file::read(input, check_size)?
    } else {
        check_size(args.size as u32, scene::HEIGHT)?;
        scene::draw(args.size as u32)
    };
    let pixels = h_rgb.len() / 3;
    println!("Picture: {width} x {height} = {} pixels", commas(pixels));

    // ANCHOR: shape
    let (block_width, block_height) = args.block;
    let across = width.div_ceil(block_width);
    let down = height.div_ceil(block_height);
    let config = LaunchConfig {
        grid_dim: (across, down, 1),
        block_dim: (block_width, block_height, 1),
        shared_mem_bytes: 0,
    };
    // ANCHOR_END: shape
    ensure!(
        down <= MAX_BLOCKS_DOWN,
        "a grid is at most {} blocks high, and this needs {}: use a taller --block",
        commas(MAX_BLOCKS_DOWN),
        commas(down)
    );
    let threads = (across * block_width) as usize * (down * block_height) as usize;
    println!(
        "Launch: {across} x {down} blocks of {block_width} x {block_height} threads, \
         {} spare",
        commas(threads - pixels)
    );

    let source = include_str!("../../kernels/image.cu");
    let ptx = first_kernel::compile("kernels/image.cu", source)?;
    let module = ctx.load_module(ptx)?;
    let edges = module.load_function("edges")?;
    let to_grey = module.load_function(match args.guard {
        Guard::Both => "to_grey",
        Guard::X => "guard_x_only",
        Guard::Y => "guard_y_only",
    })?;

    // ANCHOR: launch
    let d_rgb = stream.clone_htod(&h_rgb)?;
    let mut d_grey = stream.alloc_zeros::<u8>(pixels)?;
    let mut d_edges = stream.alloc_zeros::<u8>(pixels)?;
    let w = width as i32;
    let h = height as i32;

    let mut launch = stream.launch_builder(&to_grey);
    launch.arg(&d_rgb).arg(&mut d_grey).arg(&w).arg(&h);
    // SAFETY: both buffers hold `w` by `h` pixels, and the kernel guards both
    // axes. `--guard x` and `--guard y` break this promise.
    unsafe { launch.launch(config) }?;

    let mut launch = stream.launch_builder(&edges);
    launch.arg(&d_grey).arg(&mut d_edges).arg(&w).arg(&h);
    // SAFETY: both buffers hold `w` by `h` pixels. The kernel guards both axes,
    // and clamps each neighbour to the picture.
    unsafe { launch.launch(config) }?;
    stream.synchronize()?;
    // ANCHOR_END: launch
    let h_grey = stream.clone_dtoh(&d_grey)?;
    let h_edges = stream.clone_dtoh(&d_edges)?;

    // Saved before the check, because a wrong picture is worth looking at.
    let (colour, bytes) = match args.show {
        Show::Original => (png::ColorType::Rgb, &h_rgb),
        Show::Grey => (png::ColorType::Grayscale, &h_grey),
        Show::Edges => (png::ColorType::Grayscale, &h_edges),
    };
    png_file::write(&args.output, width, height, colour, bytes)?;
    println!("Wrote {}", args.output.display());

    lesson::verify(&h_grey, |i| cpu::grey(&h_rgb, i))?;
    lesson::verify(&h_edges, |i| cpu::edge(&h_grey, width as usize, i))?;
    println!("All {} pixels match the CPU's.", commas(pixels));
    Ok(())
}
