//! `first_kernel::Compiler`.

use common::{assert_has, device};
use first_kernel::Compiler;
use first_kernel_compilation::Version;

use super::harness::{compilers, run};

fn compiler() -> Compiler {
    compilers();
    Compiler::new(&device())
}

#[test]
#[ignore = "needs NVRTC"]
fn headers_defines_and_instances_work_together() {
    let source = "#include \"include/step.h\"\n#include <größe.h>\n\
        template <int N> __global__ void k(float* out) { out[threadIdx.x] = step(threadIdx.x) * N + size(); }";
    let compiled = compiler()
        .header("include/step.h", "#pragma once\r\n#include \"../größe.h\"\r\n__device__ uint step(uint i) { return i * STEP; }")
        .header("größe.h", "#error replaced below")
        .header("größe.h", "#pragma once\n__device__ uint size() { return blockDim.x; }")
        .define("STEP", 10)
        .instance("k<1>")
        .instance("k<3>")
        .compile("k.cu", source)
        .unwrap();
    assert_eq!(run(compiled.ptx(), compiled.name_of("k<1>").unwrap(), 2, 2), [2.0, 12.0]);
    assert_eq!(run(compiled.ptx(), compiled.name_of("k<3>").unwrap(), 2, 2), [2.0, 32.0]);
    assert_has(
        &compiled.name_of("k<2>").unwrap_err().to_string(),
        &["`k<2>` was not", "`k<3>` was"],
    );

    let ptx = compiled.ptx().to_src();
    assert!(ptx.is_ascii());
    assert_has(&ptx, &["//@file include/step.h\n"]);
    assert_has(&ptx, &["\"/kernels/gr__e.h\"", "//@file gr\\f6;\\df;e.h\n"]);
}

#[test]
#[ignore = "needs NVRTC"]
fn an_error_in_a_header_quotes_that_header() {
    let compiler = compiler()
        .header("a/k.cu", "// one\n__device__ int f() { return missing; }")
        .header("b/k.cu", "\n");
    let source = "#include \"b/k.cu\"\n#include \"a/k.cu\"\n";
    let error = compiler.compile("k.cu", source).unwrap_err().to_string();
    assert_has(&error, &["--> a/k.cu:2:29", "2 | __device__ int f() { return missing; }"]);
}

#[test]
#[ignore = "needs NVRTC"]
fn the_target_is_the_card_unless_an_option_names_another() {
    let source = "extern \"C\" __global__ void k(float* out) { *out = __CUDA_ARCH__; }";
    let (major, minor) = device().compute_capability().unwrap();
    let Version(major, minor) = compilers()[0].target_for_card(Version(major, minor));
    let compiled = compiler().compile("k.cu", source).unwrap();
    assert_eq!(run(compiled.ptx(), "k", 1, 1), [(major * 100 + minor * 10) as f32]);
    let compiled =
        compiler().option("-arch=compute_80").option("-G").compile("k.cu", source).unwrap();
    assert_has(&compiled.ptx().to_src(), &[".target sm_80, debug"]);

    for (card, target) in [((6, 1), (6, 1)), ((8, 9), (8, 9)), ((12, 0), (9, 0))] {
        assert_eq!(
            compilers()[0].target_for_card(Version(card.0, card.1)),
            Version(target.0, target.1)
        );
    }
}

#[test]
#[ignore = "needs NVRTC"]
fn bad_settings_are_named() {
    let cases = [
        (compiler().option("--fastest"), "--fastest"),
        (compiler().option("-dlto"), "no PTX"),
        (compiler().option("a\0"), "NUL"),
        (compiler().define("1x", 1), "1x"),
        (compiler().header("a.h", "\0"), "a.h holds NUL"),
        (compiler().header("a.h", &" ".repeat(2 << 20)), "a.h is over the limit"),
        (compiler().instance("other<3>"), "given to `instance`"),
        (compiler().instance(""), "given to `instance`"),
    ];
    for (compiler, phrase) in cases {
        let error = compiler.compile("k.cu", "__global__ void k() {}").unwrap_err();
        assert_has(&error.to_string(), &[phrase]);
    }
}
