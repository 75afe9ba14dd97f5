//! The book's Rust kernels, from their shipped PTX, on whichever device `FIRST_KERNEL_DEVICE` picks.

use common::{assert_has, device, example, expect, first_kernel, root, shape};
use first_kernel::cudarc::driver::{DeviceRepr, LaunchConfig, PushKernelArg, ValidAsZeroBits};
use first_kernel::lesson::{one_thread_each, random};
use first_kernel::{CheckedKernel, CheckedLaunch, compile, compile_rust};
use serde_json::Value;
use xtask::{files, rust_ptx};

fn load(path: &str, name: &str) -> CheckedKernel {
    let (ctx, source) = (device(), files::read(&format!("kernels/{path}")).unwrap());
    let compile = if path.ends_with(".rs") { compile_rust } else { compile };
    CheckedKernel::load(&ctx, compile(path, &source).unwrap(), name).unwrap()
}

/// A number after the buffers.
#[derive(Clone, Copy)]
enum Size {
    Narrow(u32),
    Wide(usize),
}

fn output_of<T: DeviceRepr + ValidAsZeroBits>(
    kernel: &CheckedKernel,
    inputs: &[&[T]],
    len: usize,
    sizes: &[Size],
    config: LaunchConfig,
) -> Vec<T> {
    let stream = device().default_stream();
    let inputs = Vec::from_iter(inputs.iter().map(|input| stream.clone_htod(*input).unwrap()));
    let mut out = stream.alloc_zeros(len).unwrap();
    let mut launch = kernel.launch_builder(&stream);
    for input in &inputs {
        launch.arg(input);
    }
    launch.arg(&mut out);
    for size in sizes {
        match size {
            Size::Narrow(size) => launch.arg(size),
            Size::Wide(size) => launch.arg(size),
        };
    }
    // SAFETY: the sizes are the buffers'.
    unsafe { launch.launch(config) }.unwrap();
    stream.clone_dtoh(&out).unwrap()
}

fn bits(floats: Vec<f32>) -> Vec<u32> {
    floats.into_iter().map(f32::to_bits).collect()
}

#[test]
fn the_addition_gives_its_twins_bits() {
    let (cpp, rust) = (load("vector_add.cu", "vector_add"), load("rust/add.rs", "vector_add"));
    for n in [1, 255, 1003] {
        let (mut a, b) = (random(n, 1), random(n, 2));
        for (slot, odd) in a.iter_mut().skip(1).zip([f32::INFINITY, -1.5, f32::MAX, 1e-42]) {
            *slot = odd;
        }
        let config = one_thread_each(n, 100);
        let wanted = output_of(&cpp, &[&a, &b], n, &[Size::Narrow(n as u32)], config);
        assert_eq!(wanted[0], a[0] + b[0]);
        assert_eq!(bits(output_of(&rust, &[&a, &b], n, &[], config)), bits(wanted));
    }
}

#[test]
fn the_image_gives_its_twins_bytes() {
    for (width, height) in [(1, 1), (7, 5), (70, 45)] {
        let n = width * height;
        let mut generator = fastrand::Rng::with_seed(n as u64);
        let rgb = Vec::from_iter((0..3 * n).map(|_| generator.u8(100..)));
        let (across, down) = (width as u32, height as u32);
        let config = shape([across.div_ceil(16), down.div_ceil(8), 1], [16, 8, 1]);
        let narrow = [Size::Narrow(across), Size::Narrow(down)];
        let wide = [Size::Wide(width), Size::Wide(height)];

        let grey = output_of(&load("image.cu", "to_grey"), &[&rgb], n, &narrow, config);
        assert!(grey.iter().all(|shade| *shade >= 100));
        assert_eq!(
            output_of(&load("rust/image.rs", "to_grey"), &[&rgb], n, &wide[..1], config),
            grey
        );
        let edges = output_of(&load("image.cu", "edges"), &[&grey], n, &narrow, config);
        assert_eq!(output_of(&load("rust/image.rs", "edges"), &[&grey], n, &wide, config), edges);
    }
}

#[test]
fn the_sums_give_their_twins_totals() {
    for name in ["sum_atomic", "sum_shared", "sum_shuffle"] {
        let (cpp, rust) = (load("reduce.cu", name), load("rust/sum.rs", name));
        for n in [1, 256, 1003] {
            // Large enough to wrap.
            let x = Vec::from_iter((1..=n).map(|i: u32| i.wrapping_mul(0x9e37_79b9)));
            let config = one_thread_each(x.len(), 256);
            let total = output_of(&cpp, &[&x], 1, &[Size::Narrow(n)], config);
            assert_eq!(total, [x.iter().fold(0u32, |sum, x| sum.wrapping_add(*x))]);
            assert_eq!(output_of(&rust, &[&x], 1, &[], config), total, "{name} of {n}");
        }
    }
}

#[test]
fn the_transpose_gives_its_twins_bits() {
    let cpp = load("transpose.cu", "transpose_padded");
    let rust = load("rust/transpose.rs", "transpose_padded");
    for (rows, columns) in [(1u32, 1u32), (32, 64), (45, 70), (70, 3)] {
        let input = random((rows * columns) as usize, 3);
        let config = shape([columns.div_ceil(32), rows.div_ceil(32), 1], [32, 32, 1]);
        let sizes = [Size::Narrow(rows), Size::Narrow(columns)];
        let run = |kernel| bits(output_of(kernel, &[&input], input.len(), &sizes, config));
        let wanted = run(&cpp);
        assert_eq!(wanted.last(), input.last().map(|last| last.to_bits()).as_ref());
        assert_eq!(run(&rust), wanted);
    }
}

#[test]
fn the_softmax_is_close_to_its_twin() {
    let (cpp, rust) = (load("softmax.cu", "softmax_warp"), load("rust/softmax.rs", "softmax_warp"));
    for (rows, width) in [(1u32, 1u32), (3, 31), (4, 32), (5, 33), (9, 1003)] {
        let n = (rows * width) as usize;
        let x = Vec::from_iter(random(n, 4).iter().map(|x| x * 20.0 - 200.0));
        let config = shape([rows.div_ceil(4) + 1, 1, 1], [128, 1, 1]);
        let wanted = output_of(&cpp, &[&x], n, &[Size::Narrow(rows), Size::Narrow(width)], config);
        approx::assert_relative_eq!(wanted.iter().sum::<f32>(), rows as f32, max_relative = 1e-4);
        let found = output_of(&rust, &[&x], n, &[Size::Wide(width as usize)], config);
        approx::assert_relative_eq!(found[..], wanted[..], epsilon = 0.0, max_relative = 2e-6);
    }
}

#[test]
fn gelu_runs_about_as_many_instructions_as_its_twin() {
    let stream = device().default_stream();
    let x = Vec::from_iter(random(4096, 5).iter().map(|x| x * 6.0 - 9.0));
    let [cpp, rust] = ["gpt2.cu", "rust/softmax.rs"].map(|path| {
        let (kernel, mut d_x) = (load(path, "gelu"), stream.clone_htod(&x).unwrap());
        let mut launch = kernel.launch_builder(&stream);
        launch.arg(&mut d_x);
        if path.ends_with(".cu") {
            launch.arg(&4096i32);
        }
        launch.profile(one_thread_each(4096, 128)).unwrap().total().instructions
    });
    assert!(cpp > 0 && rust * 10 <= cpp * 11, "{rust} in Rust, and {cpp} in C++");
}

#[test]
fn a_failed_index_names_the_line_and_the_thread() {
    let text = expect(example("rust_add").args(["--size", "1003", "--no-guard"]), false, &[]);
    let source = files::read("kernels/rust/add.rs").unwrap();
    let line = 1 + source.lines().position(|line| line.contains("let result")).unwrap();
    assert_has(&text, &[&format!("kernels/rust/add.rs:{line}:"), "CUDA_ERROR_ASSERT"]);
    if text.contains("simulator") {
        assert_has(&text, &["thread 235 of block 3", "the len is 1003 but the index is 1003"]);
    } else {
        assert_has(&text, &["block: [3,0,0], thread: [235,0,0]", "the index is in bounds"]);
    }
}

#[test]
fn maths_printing_and_a_float_atomic_work() {
    let mut run = first_kernel();
    let text =
        expect(run.current_dir(root()).args(["run", "--json", "kernels/rust/bell.rs"]), true, &[]);
    assert_has(&text, &["element 32 has x = 0 and height 0.3989\\n"]);
    let report: Value =
        serde_json::Deserializer::from_str(&text).into_iter().next().unwrap().unwrap();
    let area = report["buffers"][1]["sum"].as_f64().expect(&text);
    assert!((area - 1.0).abs() < 1e-5, "{area}");
}

#[test]
fn each_runs_from_its_launch_lines_with_no_compiler() {
    for kernel in rust_ptx::kernels().unwrap() {
        if kernel.ends_with("_wrong.rs") {
            continue;
        }
        let has_launch = files::read(&kernel).unwrap().contains("// launch:");
        let mut run = first_kernel();
        run.current_dir(root()).env("RUSTC", "no-such-rustc").args(["run", &kernel]);
        let phrase = if has_launch {
            "No mistake found."
        } else {
            "// launch: roots<<<2, 32>>>(random(64), zeros(64), 2.0)"
        };
        expect(&mut run, has_launch, &[phrase]);
    }
}

#[test]
fn the_notebooks_kernel_is_the_shipped_one() {
    let notebook: Value =
        serde_json::from_str(&files::read("notebooks/18-rust.ipynb").unwrap()).unwrap();
    let lines = notebook["cells"]
        .as_array()
        .unwrap()
        .iter()
        .flat_map(|cell| cell["source"].as_array().unwrap());
    let text: String = lines.map(|line| line.as_str().unwrap()).collect();
    let kernel = files::read("kernels/rust/notebook.rs").unwrap();
    assert_has(&text, &[&format!("r#\"\n{}\"#", kernel.trim_end())]);
}

#[test]
fn a_checked_launch_understands_slices() {
    let (kernel, stream) = (load("rust/add.rs", "vector_add"), device().default_stream());
    let floats = stream.clone_htod(&[1.0f32, 2.0, 3.0, 4.0]).unwrap();
    let doubles = stream.clone_htod(&[1.0f64; 4]).unwrap();
    let mut out = stream.alloc_zeros::<f32>(4).unwrap();
    let config = one_thread_each(32, 32);
    // SAFETY: the kernel has no `unsafe`.
    let refusal =
        |launch: &mut CheckedLaunch| unsafe { launch.launch(config) }.unwrap_err().to_string();

    let text = refusal(kernel.launch_builder(&stream).arg(&floats).arg(&floats).arg(&out));
    assert_has(&text, &["argument 3", "`out: Output<f32>`", "passed by `&`"]);
    let text = refusal(kernel.launch_builder(&stream).arg(&floats).arg(&doubles).arg(&mut out));
    assert_has(&text, &["argument 2", "`b: &[f32]`", "`f64`", "pass `&CudaSlice<f32>`"]);
    let text =
        refusal(kernel.launch_builder(&stream).arg(&floats).arg(&floats).arg(&mut out).arg(&4));
    assert_has(&text, &["takes 3 arguments, but got 4"]);

    // A view's length is its own, and a second launch adds no second set of lengths.
    let mut middle = out.slice_mut(1..3);
    let mut launch = kernel.launch_builder(&stream);
    launch.arg(&floats).arg(&floats).arg(&mut middle);
    for _ in 0..2 {
        // SAFETY: as above.
        unsafe { launch.launch(config) }.unwrap();
    }
    drop(launch);
    assert_eq!(stream.clone_dtoh(&out).unwrap(), [0.0, 2.0, 4.0, 0.0]);
}

#[test]
fn plain_cudarc_passes_the_lengths_last() {
    let (ctx, source) = (device(), files::read("kernels/rust/add.rs").unwrap());
    let module = ctx.load_module(compile_rust("größe \"1\".rs", &source).unwrap()).unwrap();
    let (kernel, stream) = (module.load_function("vector_add").unwrap(), ctx.default_stream());
    let input = stream.clone_htod(&[1.0f32, 2.0, 3.0]).unwrap();
    let mut out = stream.alloc_zeros::<f32>(3).unwrap();
    let mut launch = stream.launch_builder(&kernel);
    launch.arg(&input).arg(&input).arg(&mut out).arg(&3usize).arg(&3usize).arg(&2usize);
    // SAFETY: no length is more than its buffer's.
    unsafe { launch.launch(one_thread_each(3, 32)) }.unwrap();
    assert_eq!(stream.clone_dtoh(&out).unwrap(), [2.0, 4.0, 0.0]);
}

/// A kernel with over 32 registers cannot fill a multiprocessor with threads.
#[test]
#[ignore = "needs NVIDIA's assembler"]
fn each_assembles_for_old_and_new_cards_and_the_raced_ones_in_32_registers() {
    for name in ["add", "bell", "image", "notebook", "sum", "transpose"] {
        let source = files::read(&format!("kernels/rust/{name}.rs")).unwrap();
        let ptx = compile_rust("größe \"1\".rs", &source).unwrap().to_src();
        for card in ["sm_70", "sm_75", "sm_90"] {
            let log = common::assemble(&format!("{name}.ptx"), &ptx, card);
            for after in log.split("Used ").skip(1) {
                let registers: u32 = after.split(' ').next().unwrap().parse().unwrap();
                let is_raced = ["add", "sum", "transpose"].contains(&name);
                assert!(!is_raced || registers <= 32, "{name} on {card}: {log}");
            }
        }
    }
}
