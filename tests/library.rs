//! `compile` and the checked launch, on either device.

use common::{assert_has, device, shape};
use first_kernel::cudarc::driver::DeviceRepr;
use first_kernel::{CheckedKernel, CheckedLaunch, compile};

const VECTOR_ADD: &str = include_str!("../kernels/vector_add.cu");

fn load(file_name: &str, source: &str, name: &str) -> CheckedKernel {
    CheckedKernel::load(&device(), compile(file_name, source).unwrap(), name).unwrap()
}

fn apply(source: &str) -> Vec<f32> {
    let stream = device().default_stream();
    let kernel = load("my kernels/größe.cu", source, "vector_add");
    let [a, b] = [[2.0f32, 3.0], [5.0, 7.0]].map(|host| stream.clone_htod(&host).unwrap());
    let (view, mut out) = (b.slice(..), stream.alloc_zeros::<f32>(2).unwrap());
    let mut launch = kernel.launch_builder(&stream);
    launch.arg(&a).arg(&view).arg(&mut out).arg(&2);
    // SAFETY: each buffer has the two elements that the kernel touches.
    unsafe { launch.launch(shape([1; 3], [32, 1, 1])) }.unwrap();
    stream.clone_dtoh(&out).unwrap()
}

#[test]
fn a_shipped_kernel_runs_however_it_was_saved() {
    assert_eq!(apply(VECTOR_ADD), [7.0, 10.0]);
    assert_eq!(apply(&format!("\u{feff}{}", VECTOR_ADD.replace('\n', "\r\n"))), [7.0, 10.0]);
}

#[test]
#[ignore = "needs NVRTC"]
fn an_edit_to_a_kernel_changes_the_answer() {
    assert_eq!(
        apply(&format!("// größe × 数\r\n{}", VECTOR_ADD.replace("] + b[", "] * b["))),
        [10.0, 21.0]
    );
}

#[test]
#[ignore = "needs NVRTC"]
fn compile_errors_name_the_file_and_line() {
    let error = |source: &str| compile("kernels/mine.cu", source).unwrap_err().to_string();
    assert_has(
        &error(&VECTOR_ADD.replace("blockIdx", "blockId")),
        &["--> kernels/mine.cu:4:", "identifier \"blockId\" is undefined"],
    );
    assert_has(&error("#include <mine.h>\n"), &["kernels/mine.cu:1", "Compiler"]);
    assert_has(&error("int x;\0"), &["NUL"]);
}

#[test]
#[ignore = "needs NVRTC"]
fn a_missing_kernel_lists_those_that_there_are() {
    let ptx = compile("mine.cu", &VECTOR_ADD.replace("extern \"C\"", "")).unwrap();
    let error = CheckedKernel::load(&device(), ptx, "vector_add").unwrap_err().to_string();
    assert_has(&error, &["`vector_add(float const*, float const*, float*, int)`", "extern \"C\""]);
}

#[test]
fn a_checked_launch_names_what_is_wrong_and_runs_nothing() {
    let stream = device().default_stream();
    let kernel = load("saxpy.cu", include_str!("../kernels/saxpy.cu"), "saxpy");
    let (x, y) = (stream.clone_htod(&[1.0f32]).unwrap(), stream.clone_htod(&[1.0f32]).unwrap());
    let doubles = stream.clone_htod(&[1.0f64]).unwrap();
    macro_rules! refused {
        ($shape:expr, [$($argument:expr),*], $phrases:expr) => {
            // SAFETY: the launch is refused, and would stay within one element if it were not.
            let error = unsafe { kernel.launch_builder(&stream)$(.arg(&$argument))*.launch($shape) }.unwrap_err();
            assert_has(&error.to_string(), &$phrases);
        };
    }
    let one = shape([1; 3], [1; 3]);
    refused!(one, [2.0f64, x, y, 1], ["argument 1", "`float a`", "`f64`", "&f32"]);
    refused!(one, [2i32, x, y, 1], ["argument 1", "4-byte float", "4-byte integer"]);
    refused!(one, [2.0f32, x, y, 1usize], ["argument 4", "`int n`", "`usize`", "&i32"]);
    refused!(one, [2.0f32, 0u64, y, 1], ["argument 2", "a pointer", "`u64`"]);
    refused!(
        one,
        [2.0f32, x, doubles, 1],
        ["argument 3", "`float* y` (a pointer to `f32`)", "a buffer of `f64`"]
    );
    refused!(one, [2.0f32, x, y], ["takes 4 arguments, but got 3", "`int n`"]);
    refused!(one, [2.0f32, x, y, 1, 1], ["takes 4 arguments, but got 5"]);
    refused!(shape([0, 1, 1], [1; 3]), [2.0f32, x, y, 1], ["this one has 0"]);
    refused!(shape([1; 3], [1025, 1, 1]), [2.0f32, x, y, 1], ["1024", "1025"]);
    refused!(shape([1, 65_536, 1], [1; 3]), [2.0f32, x, y, 1], ["65535", "in y", "65536"]);
    refused!(
        first_kernel::cudarc::driver::LaunchConfig { shared_mem_bytes: 49_153, ..one },
        [2.0f32, x, y, 1],
        ["49152", "49153", "allow_shared_memory(49153)"]
    );
    assert_eq!(stream.clone_dtoh(&y).unwrap(), [1.0]);
}

#[test]
#[ignore = "needs NVRTC"]
fn a_struct_is_checked_by_its_size() {
    #[repr(C)]
    struct Pair(f32, f64);
    // SAFETY: it is `repr(C)` and holds only numbers.
    unsafe impl DeviceRepr for Pair {}
    let source = "struct Pair { float a; double b; };\nextern \"C\" __global__ void sum(Pair p, double* out) { *out = p.a + p.b; }";
    let (stream, kernel) = (device().default_stream(), load("pair.cu", source, "sum"));
    let (mut out, one) = (stream.alloc_zeros::<f64>(1).unwrap(), shape([1; 3], [1; 3]));
    // SAFETY: the kernel writes one element.
    let launch = |builder: &mut CheckedLaunch| unsafe { builder.launch(one) };
    let error = launch(kernel.launch_builder(&stream).struct_arg(&[0f32; 3]).arg(&mut out));
    assert_has(&error.unwrap_err().to_string(), &["a struct of 16 bytes", "a struct of 12 bytes"]);
    launch(kernel.launch_builder(&stream).struct_arg(&Pair(1.5, 2.0)).arg(&mut out)).unwrap();
    assert_eq!(stream.clone_dtoh(&out).unwrap(), [3.5]);
}

#[test]
fn a_checked_launch_may_have_all_the_shared_memory_that_the_card_grants() {
    use first_kernel::cudarc::driver::sys::CUdevice_attribute::*;

    let ctx = device();
    let most = ctx.attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN).unwrap() as u32;
    let ptx = compile("vector_add.cu", VECTOR_ADD).unwrap();
    let kernel = CheckedKernel::load(&ctx, ptx, "vector_add").unwrap();
    let error = kernel.allow_shared_memory(most + 1).unwrap_err();
    assert_has(&error.to_string(), &[&format!("at most {most} bytes")]);
    kernel.allow_shared_memory(most).unwrap();

    let stream = ctx.default_stream();
    let a = stream.clone_htod(&[2.0f32]).unwrap();
    let mut out = stream.alloc_zeros::<f32>(1).unwrap();
    let mut config = shape([1; 3], [1; 3]);
    config.shared_mem_bytes = most;
    let mut launch = kernel.launch_builder(&stream);
    launch.arg(&a).arg(&a).arg(&mut out).arg(&1);
    // SAFETY: each buffer has the one element that the kernel touches.
    let view = unsafe { launch.rehearse_and_launch(config) };
    assert_has(&view.to_string(), &["Launched on"]);
    assert_eq!(stream.clone_dtoh(&out).unwrap(), [4.0]);
}
