//! The two kernels that call maths functions, whose results differ by rounding.

use std::sync::Arc;

use anyhow::Result;
use first_kernel::cudarc::driver::sys::CUevent_flags::CU_EVENT_DEFAULT;
use first_kernel::cudarc::driver::{
    CudaContext, CudaFunction, CudaSlice, DeviceRepr, PushKernelArg,
};
use first_kernel::timing::Bench;
use first_kernel::{compile, compile_rust, lesson};
use rayon::prelude::*;

use crate::BLOCK_SIZE;

/// Each result may be off by this fraction of itself.
const TOLERANCE: f32 = 1e-5;

pub fn time_softmax(
    ctx: &Arc<CudaContext>,
    bench: &Bench,
    job: &str,
    size: usize,
    width: usize,
) -> Result<()> {
    let source = include_str!("../../kernels/softmax.cu");
    let ptx = compile("kernels/softmax.cu", source)?;
    let cpp_kernel = ctx.load_module(ptx)?.load_function("softmax_warp")?;
    let rust_kernel = load_rust(ctx, "softmax_warp")?;

    let width = width.min(size);
    let rows = size / width;
    let n = rows * width;

    let stream = ctx.default_stream();
    let h_x = lesson::random(n, 4);
    let d_x = stream.clone_htod(&h_x)?;
    let mut d_cpp_out = stream.alloc_zeros::<f32>(n)?;
    let mut d_rust_out = stream.alloc_zeros::<f32>(n)?;
    let config = lesson::one_thread_each(rows * 32, BLOCK_SIZE);
    let (cpp_rows, cpp_width) = (rows as i32, width as i32);

    let cpp_ms = bench.events(&format!("{job}, CUDA C++"), &stream, || {
        let mut launch = stream.launch_builder(&cpp_kernel);
        launch.arg(&d_x).arg(&mut d_cpp_out).arg(&cpp_rows).arg(&cpp_width);
        // SAFETY: the kernel takes two buffers of rows * width floats, and two
        // ints. It gets whole warps, and guards its row.
        unsafe { launch.launch(config) }?;
        Ok(())
    })?;
    let rust_ms = bench.events(&format!("{job}, Rust"), &stream, || {
        let mut launch = stream.launch_builder(&rust_kernel);
        launch.arg(&d_x).arg(&mut d_rust_out).arg(&width);
        launch.arg(&n).arg(&n);
        // SAFETY: the kernel takes two buffers of n f32s, and a usize.
        unsafe { launch.launch(config) }?;
        Ok(())
    })?;
    bench.figure(&format!("{job}, speed-up over C++"), cpp_ms / rust_ms, "times");

    let mut expected = h_x;
    expected.par_chunks_mut(width).for_each(|row| {
        let total: f64 = row.iter().map(|&x| f64::from(x).exp()).sum();
        row.iter_mut().for_each(|x| *x = x.exp() / total as f32);
    });
    verify(&stream.clone_dtoh(&d_cpp_out)?, &expected)?;
    verify(&stream.clone_dtoh(&d_rust_out)?, &expected)
}

pub fn time_gelu(ctx: &Arc<CudaContext>, bench: &Bench, n: usize) -> Result<()> {
    let ptx = compile("kernels/gpt2.cu", include_str!("../../kernels/gpt2.cu"))?;
    let cpp_kernel = ctx.load_module(ptx)?.load_function("gelu")?;
    let rust_kernel = load_rust(ctx, "gelu")?;

    let stream = ctx.default_stream();
    let h_x = lesson::random(n, 5);
    let expected: Vec<f32> = h_x.par_iter().map(|&x| gelu_on_cpu(x)).collect();
    let d_x = stream.clone_htod(&h_x)?;

    let (cpp_ms, h_cpp_out) =
        time_in_place(bench, "GELU, CUDA C++", &cpp_kernel, &d_x, n as i32)?;
    verify(&h_cpp_out, &expected)?;
    let (rust_ms, h_rust_out) =
        time_in_place(bench, "GELU, Rust", &rust_kernel, &d_x, n)?;
    bench.figure("GELU, speed-up over C++", cpp_ms / rust_ms, "times");
    verify(&h_rust_out, &expected)
}

/// GELU overwrites its input, so each run gets a new copy, off the clock.
fn time_in_place(
    bench: &Bench,
    label: &str,
    gelu: &CudaFunction,
    d_x: &CudaSlice<f32>,
    len: impl DeviceRepr,
) -> Result<(f64, Vec<f32>)> {
    let stream = d_x.stream();
    let mut d_values = stream.alloc_zeros::<f32>(d_x.len())?;
    let config = lesson::one_thread_each(d_x.len(), BLOCK_SIZE);
    let ms = bench.sampled(label, || {
        stream.memcpy_dtod(d_x, &mut d_values)?;
        let mut launch = stream.launch_builder(gelu);
        launch.arg(&mut d_values).arg(&len);
        let start = stream.record_event(Some(CU_EVENT_DEFAULT))?;
        // SAFETY: the kernel takes the floats and their number, and has a guard.
        unsafe { launch.launch(config) }?;
        let end = stream.record_event(Some(CU_EVENT_DEFAULT))?;
        Ok(f64::from(start.elapsed_ms(&end)?))
    })?;
    Ok((ms, stream.clone_dtoh(&d_values)?))
}

fn load_rust(ctx: &Arc<CudaContext>, name: &str) -> Result<CudaFunction> {
    let source = include_str!("../../kernels/rust/softmax.rs");
    let ptx = compile_rust("kernels/rust/softmax.rs", source)?;
    Ok(ctx.load_module(ptx)?.load_function(name)?)
}

fn gelu_on_cpu(x: f32) -> f32 {
    0.5 * x * (1.0 + (0.797_884_6 * (x + 0.044715 * x * x * x)).tanh())
}

fn verify(actual: &[f32], expected: &[f32]) -> Result<()> {
    lesson::verify(actual, |i| {
        let is_close = (actual[i] - expected[i]).abs() <= TOLERANCE * expected[i];
        if is_close { actual[i] } else { expected[i] }
    })
}
