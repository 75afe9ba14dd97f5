use std::error::Error;

use cudarc::driver::{CudaContext, LaunchConfig, PushKernelArg};
use cudarc::nvrtc::compile_ptx;

fn main() -> Result<(), Box<dyn Error>> {
    // Open the first GPU, and load the kernel.
    let ctx = CudaContext::new(0)?;
    let stream = ctx.default_stream();
    let ptx = compile_ptx(include_str!("square.cu"))?;
    let module = ctx.load_module(ptx)?;
    let kernel = module.load_function("square")?;

    // Copy in.
    let n = 1000;
    let h_x: Vec<f32> = (1..=n).map(|i| i as f32).collect();
    let d_x = stream.clone_htod(&h_x)?;
    let mut d_out = stream.alloc_zeros::<f32>(n)?;

    // Launch one thread for each element.
    let block_size = 256;
    let blocks = (n as u32).div_ceil(block_size);
    let config = LaunchConfig {
        grid_dim: (blocks, 1, 1),
        block_dim: (block_size, 1, 1),
        shared_mem_bytes: 0,
    };
    let len = n as i32;
    let mut launch = stream.launch_builder(&kernel);
    launch.arg(&d_x).arg(&mut d_out).arg(&len);
    // SAFETY: the kernel takes two float buffers and an int, in this order.
    // Each buffer has n elements, and thread i touches only element i < n.
    unsafe { launch.launch(config) }?;

    // Wait, and copy out.
    stream.synchronize()?;
    let h_out = stream.clone_dtoh(&d_out)?;

    // Check every result.
    for i in 0..n {
        assert_eq!(h_out[i], h_x[i] * h_x[i], "element {i} is wrong");
    }
    println!("First results: {:?}", &h_out[..5]);
    println!("All {n} results match the CPU's.");
    Ok(())
}
