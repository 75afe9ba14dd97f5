//! Programs on plain cudarc. Each test starts itself again under `exec`, and there does its work.

use std::ffi::c_void;
use std::sync::Arc;

use common::{assert_has, outcome};
use first_kernel::cudarc::driver::{CudaContext, CudaFunction, LaunchConfig, PushKernelArg, sys};
use first_kernel::cudarc::nvrtc::compile_ptx;

const IS_INSIDE: &str = "FIRST_KERNEL_TEST_IS_UNDER_EXEC";
const FILL: &str = "extern \"C\" __global__ void fill(int* out) {\n    out[threadIdx.x] = threadIdx.x;\n    \
    if (threadIdx.x == 0) printf(\"from the kernel\\n\");\n}\n";

/// `None` in the process that has run `program`.
fn under_exec(
    flags: &[&str],
    settings: &[(&str, &str)],
    program: impl FnOnce(),
) -> Option<(i32, String)> {
    if std::env::var_os(IS_INSIDE).is_some() {
        program();
        return None;
    }
    let mut command = common::first_kernel();
    command.arg("exec").args(flags).arg(std::env::current_exe().unwrap());
    command.args(common::only(std::thread::current().name().unwrap())).envs(settings.to_vec());
    let (code, text) = outcome(command.env(IS_INSIDE, "1"));
    assert_has(&text, &[" 1 passed"]);
    Some((code, text))
}

fn load(source: &str, name: &str) -> (Arc<CudaContext>, CudaFunction) {
    let ctx = CudaContext::new(0).unwrap();
    let module = ctx.load_module(compile_ptx(source).unwrap()).unwrap();
    (ctx, module.load_function(name).unwrap())
}

fn fill(source: &str, threads: u32) -> Option<Vec<i32>> {
    let (ctx, kernel) = load(source, "fill");
    let stream = ctx.default_stream();
    let mut out = stream.alloc_zeros::<i32>(4).unwrap();
    let shape = common::shape([1; 3], [threads, 1, 1]);
    // SAFETY: the simulator checks each access.
    unsafe { stream.launch_builder(&kernel).arg(&mut out).launch(shape) }.unwrap();
    stream.clone_dtoh(&out).ok()
}

#[test]
#[ignore = "needs NVRTC"]
fn a_correct_program_keeps_its_output_and_gets_a_profile() {
    let program = || assert_eq!(fill(FILL, 4).unwrap(), [0, 1, 2, 3]);
    let Some((code, text)) = under_exec(&["--profile"], &[], program) else { return };
    assert_eq!(code, 0, "{text}");
    assert_has(&text, &["from the kernel\n", "profile: `fill`", "out[threadIdx.x] = threadIdx.x;"]);
}

#[test]
#[ignore = "needs NVRTC"]
fn a_mistake_is_quoted_and_fails_a_program_that_ignores_it() {
    let Some((code, text)) = under_exec(&[], &[], || drop(fill(FILL, 5))) else { return };
    assert_eq!(code, 1, "{text}");
    assert_has(&text, &["2 |     out[threadIdx.x] = threadIdx.x;", "element 4 of `out`"]);
}

#[test]
#[ignore = "needs NVRTC and clang"]
fn the_checking_build_finds_what_nvrtc_erases() {
    let source = FILL
        .replace("out[threadIdx.x] = threadIdx.x;", "int sum; sum += 1; out[threadIdx.x] = sum;");
    let Some((code, text)) = under_exec(&[], &[], || drop(fill(&source, 4))) else { return };
    assert_eq!(code, 1, "{text}");
    assert_has(&text, &["uninitialised"]);
}

#[test]
#[ignore = "needs clang"]
fn with_no_nvrtc_clang_compiles() {
    let program = || assert_eq!(fill(FILL, 4).unwrap(), [0, 1, 2, 3]);
    let Some((code, text)) = under_exec(&[], &[("FIRST_KERNEL_NVRTC", "none")], program) else {
        return;
    };
    assert_eq!(code, 0, "{text}");
}

#[test]
#[ignore = "needs NVRTC"]
fn nvrtc_is_no_more_lenient_than_on_a_gpu() {
    let program =
        || assert!(compile_ptx("#include <math.h>\n").unwrap_err().to_string().contains("math.h"));
    let Some((code, text)) = under_exec(&[], &[], program) else { return };
    assert_eq!(code, 0, "{text}");
}

#[test]
fn a_call_that_is_not_simulated_means_cannot_tell() {
    let program = || {
        let _ctx = CudaContext::new(0).unwrap();
        // SAFETY: the stand-in reads no argument of this call.
        assert!(unsafe { sys::cuArrayDestroy(std::ptr::null_mut()) }.result().is_err());
    };
    let Some((code, text)) = under_exec(&[], &[], program) else { return };
    assert_eq!(code, 2, "{text}");
    assert_has(&text, &["not simulated: the call `cuArrayDestroy`"]);
}

#[test]
#[ignore = "needs NVRTC"]
fn rows_are_copied_to_and_from_a_pitched_buffer() {
    const SOURCE: &str =
        "extern \"C\" __global__ void bump(char* rows, size_t pitch) { rows[pitch + 1] += 10; }";
    let program = || {
        let (ctx, kernel) = load(SOURCE, "bump");
        let (mut host, mut device, mut pitch) = ([1u8, 2, 3, 4, 5, 6], 0, 0);
        let (on_host, on_device) =
            (sys::CUmemorytype::CU_MEMORYTYPE_HOST, sys::CUmemorytype::CU_MEMORYTYPE_DEVICE);
        // SAFETY: both buffers have two rows of three bytes.
        unsafe {
            sys::cuMemAllocPitch_v2(&mut device, &mut pitch, 3, 2, 4).result().unwrap();
            let address: *mut c_void = host.as_mut_ptr().cast();
            let copy = |is_upload: bool| sys::CUDA_MEMCPY2D {
                srcXInBytes: 0,
                srcY: 0,
                srcMemoryType: if is_upload { on_host } else { on_device },
                srcHost: address,
                srcDevice: device,
                srcArray: std::ptr::null_mut(),
                srcPitch: if is_upload { 3 } else { pitch },
                dstXInBytes: 0,
                dstY: 0,
                dstMemoryType: if is_upload { on_device } else { on_host },
                dstHost: address,
                dstDevice: device,
                dstArray: std::ptr::null_mut(),
                dstPitch: if is_upload { pitch } else { 3 },
                WidthInBytes: 3,
                Height: 2,
            };
            sys::cuMemcpy2D_v2(&copy(true)).result().unwrap();
            let shape = LaunchConfig { block_dim: (1, 1, 1), ..LaunchConfig::for_num_elems(1) };
            ctx.default_stream()
                .launch_builder(&kernel)
                .arg(&device)
                .arg(&pitch)
                .launch(shape)
                .unwrap();
            sys::cuMemcpy2D_v2(&copy(false)).result().unwrap();
        }
        assert_eq!((host, pitch), ([1, 2, 3, 4, 15, 6], 512));
    };
    let Some((code, text)) = under_exec(&[], &[], program) else { return };
    assert_eq!(code, 0, "{text}");
}

#[test]
fn the_books_own_programs_run_under_it_too() {
    let mut command = common::first_kernel();
    command.arg("exec").arg(common::built("examples/vector_add")).args(["--size", "100"]);
    common::expect(&mut command, true, &["First Kernel simulator", "All results match"]);
}

#[test]
#[cfg(unix)]
fn the_programs_arguments_input_and_exit_code_are_its_own() {
    let mut command = common::first_kernel();
    command.args(["exec", "sh", "-c", "cat; echo \"$@\"; exit 42", "sh", "--", "--profile"]);
    assert_eq!(outcome(command.write_stdin("input ")), (42, "input -- --profile\n".into()));
}
