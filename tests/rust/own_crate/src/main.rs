use first_kernel::cudarc::driver::{LaunchConfig, PushKernelArg};

// ANCHOR: ptx
const PTX: &str = include_str!(concat!(env!("OUT_DIR"), "/square.ptx"));
// ANCHOR_END: ptx

fn main() -> Result<(), first_kernel::Error> {
    let ctx = first_kernel::open()?;
    let kernel = ctx.load_module(PTX.into())?.load_function("square")?;
    let stream = ctx.default_stream();
    let mut d_x = stream.clone_htod(&[1u32, 2, 3, 4])?;
    let len = d_x.len();

    let mut launch = stream.launch_builder(&kernel);
    launch.arg(&mut d_x).arg(&len);
    // SAFETY: the kernel takes one buffer of `u32`, and its length.
    unsafe { launch.launch(LaunchConfig::for_num_elems(len as u32)) }?;
    println!("{:?}", stream.clone_dtoh(&d_x)?);
    Ok(())
}
