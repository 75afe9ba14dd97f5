//! `run`, `check` and `compile` with one compiler missing.

use common::{Folder, expect, root};

const DOUBLE: &str = "// launch: twice<<<1, 4>>>(counting(4))
    __global__ void twice(int* numbers) { numbers[threadIdx.x] *= 2; }";

fn without(variable: &str, folder: &Folder, arguments: &[&str]) -> assert_cmd::Command {
    let mut command = folder.run("first-kernel", arguments);
    command.env(variable, "none").env("FIRST_KERNEL_DEVICE", "sim");
    command
}

#[test]
#[ignore = "needs clang"]
fn the_commands_need_no_nvrtc() {
    let folder = Folder::with("k.cu", DOUBLE);
    let command = |arguments: &[&str]| without("FIRST_KERNEL_NVRTC", &folder, arguments);
    expect(&mut command(&["run", "k.cu", "--profile"]), true, &["0 2 4 6", "profile: `twice`"]);
    folder.write("k.cu", DOUBLE.replace("*= 2", "*= 1 << 30"));
    expect(&mut command(&["run", "k.cu"]), false, &["signed integer overflow"]);
    folder.write("k.cu", format!("#include <cub/cub.cuh>\n{DOUBLE}"));
    expect(&mut command(&["run", "k.cu"]), false, &["line 1 uses CUB", "without NVRTC"]);
    let solution = root().join("exercises/solutions/peak.cu");
    expect(command(&["check", "peak", "--file"]).arg(solution), true, &["is solved"]);
}

#[test]
#[ignore = "needs clang"]
fn a_program_needs_no_nvrtc() {
    const TEST: &str = "run::compilers::a_program_needs_no_nvrtc";
    if std::env::var_os("FIRST_KERNEL_NVRTC").is_none_or(|value| value != "none") {
        let mut child = assert_cmd::Command::new(std::env::current_exe().unwrap());
        child.env("FIRST_KERNEL_NVRTC", "none").env("FIRST_KERNEL_DEVICE", "sim");
        expect(child.args(common::only(TEST)), true, &[" 1 passed"]);
        return;
    }
    let source =
        "extern \"C\" __global__ void k(int* out) { out[threadIdx.x] = STEP * threadIdx.x; }";
    // Before the device is chosen, and with a `Compiler`.
    first_kernel::compile("k.cu", &source.replace("STEP", "2")).unwrap();
    let ctx = common::device();
    let compiled = first_kernel::Compiler::new(&ctx).define("STEP", 3).compile("k.cu", source);
    let kernel = first_kernel::CheckedKernel::load(&ctx, compiled.unwrap().ptx(), "k").unwrap();
    let stream = ctx.default_stream();
    let mut out = stream.alloc_zeros::<i32>(3).unwrap();
    let mut launch = kernel.launch_builder(&stream);
    // SAFETY: each of three threads writes its own element.
    let view =
        unsafe { launch.arg(&mut out).rehearse_and_launch(common::shape([1; 3], [3, 1, 1])) };
    assert!(!view.to_string().contains("checking build"), "{view}");
    assert_eq!(stream.clone_dtoh(&out).unwrap(), [0, 3, 6]);
}

#[test]
#[ignore = "needs NVRTC"]
fn with_no_clang_a_run_says_what_it_left_out() {
    let folder = Folder::with("k.cu", DOUBLE);
    let phrases = ["0 2 4 6", "The checking build was not made: clang is not installed"];
    expect(&mut without("FIRST_KERNEL_CLANG", &folder, &["run", "k.cu"]), true, &phrases);
}

#[test]
#[ignore = "needs NVRTC and clang"]
fn a_rehearsal_has_the_checking_build() {
    let ctx = common::device();
    let source =
        "__global__ void k(int* out) { int sum; sum += threadIdx.x; out[threadIdx.x] = sum; }";
    let kernel = first_kernel::lab::kernel(&ctx, source).unwrap();
    let stream = ctx.default_stream();
    let mut out = stream.alloc_zeros::<i32>(3).unwrap();
    let mut launch = kernel.launch_builder(&stream);
    // SAFETY: each of three threads writes its own element.
    let view =
        unsafe { launch.arg(&mut out).rehearse_and_launch(common::shape([1; 3], [3, 1, 1])) };
    common::assert_has(&view.to_string(), &["use of an un", "Not launched"]);
}

#[test]
#[ignore = "needs `setup rust`"]
fn a_rust_kernel_is_checked_for_overflow() {
    let source = "// launch: mean<<<1, 2>>>([200, 100], output(2))
        use first_kernel_device::*;
        #[kernel]
        fn mean(pair: &[u8], mut out: Output<u8>) {
            if let Some(mine) = out.mine() { *mine = (pair[0] + pair[1]) / 2; }
        }";
    let (code, text) = common::run_file("mean.rs", source, &[]);
    assert_eq!(code, 1, "{text}");
    common::assert_has(&text, &["attempt to add with overflow", "mean.rs:5", "wrapping_add"]);
    let wrapping = source.replace("(pair[0] + pair[1])", "pair[0].wrapping_add(pair[1])");
    assert_eq!(common::run_file("mean.rs", wrapping, &[]).0, 0);
}
