//! Each help in help.toml is given, alone, and works when it is followed.

use common::assert_has;
use first_kernel_compilation::{Diagnostic, Request};
use serde::Deserialize;

use super::harness::{compilers, run};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Case {
    /// What stands above the kernel, and inside it.
    #[serde(default)]
    above: String,
    #[serde(default)]
    body: String,
    /// A phrase from each help, in order.
    helps: Vec<String>,
    /// Replacements that follow the help.
    #[serde(default)]
    fix: Vec<(String, String)>,
}

#[derive(Deserialize)]
struct Cases {
    cases: Vec<Case>,
}

fn kernel(above: &str, body: &str) -> String {
    format!(
        "{above}\nextern \"C\" __global__ void k(float* out, int n) {{\nint i = threadIdx.x;\n{body}\nout[i] += 1;\n}}\n"
    )
}

fn error(source: &str) -> String {
    compilers();
    first_kernel::compile("src/k.cu", source).unwrap_err().to_string()
}

#[test]
#[ignore = "needs NVRTC 12 and 13"]
fn each_error_gets_its_own_help_and_no_other() {
    let Cases { cases } = toml::from_str(include_str!("help.toml")).unwrap();
    let mut problems = Vec::new();
    for case in &cases {
        for nvrtc in compilers() {
            let mut source = kernel(&case.above, &case.body);
            let Err(error) = nvrtc.compile(&Request::new("k.cu", &source)) else {
                problems.push(format!("this compiles:\n{source}"));
                continue;
            };
            let error = error.to_string();
            let helps: Vec<&str> = error.split("= help: ").skip(1).collect();
            let is_right = helps.len() == case.helps.len()
                && helps.iter().zip(&case.helps).all(|(help, phrase)| help.contains(phrase));
            if !is_right || !error.contains("--> k.cu:") {
                problems
                    .push(format!("NVRTC {}: expected {:?} in {error}", nvrtc.version, case.helps));
            }
            for (old, new) in &case.fix {
                source = source.replace(old, new);
            }
            if !case.helps.is_empty()
                && let Err(error) = nvrtc.compile(&Request::new("k.cu", &source))
            {
                problems.push(format!("after following the help, {error}"));
            }
        }
    }
    assert!(problems.is_empty(), "{}", problems.join("\n\n"));
}

#[test]
#[ignore = "needs NVRTC"]
fn the_generator_offered_for_curand_is_uniform() {
    let error = error("#include <curand_kernel.h>\n");
    let generator = &error[error.find("__device__").unwrap()..];
    let source = format!(
        "{generator}\nextern \"C\" __global__ void k(float* out) {{ out[threadIdx.x] = uniform(threadIdx.x); }}"
    );
    let draws = run(first_kernel::compile("k.cu", &source).unwrap(), "k", 1024, 1024);
    // Neighbours must be unrelated too, so pairs of them fill a square evenly.
    let mut cells = [0; 16];
    for pair in draws.windows(2) {
        assert!(pair[0] > 0.0 && pair[0] <= 1.0);
        cells[(pair[0] * 3.999) as usize * 4 + (pair[1] * 3.999) as usize] += 1;
    }
    assert!(cells.iter().all(|count| (40..90).contains(count)), "{cells:?}");
}

#[test]
#[ignore = "needs NVRTC"]
fn an_error_is_quoted_through_line_directives() {
    let source = format!("int;\n#line 100 \"gen/model.py\"\n{}", kernel("", "out[0] = größe;"));
    assert_has(&error(&source), &["--> gen/model.py:103:", "103 | out[0] = größe;"]);
    let source = format!("#line 50\n{}", kernel("", "out[0] = missing;"));
    assert_has(&error(&source), &["--> src/k.cu:53:10", "53 | out[0] = missing;"]);
}

#[test]
#[ignore = "needs NVRTC"]
fn an_error_inside_cub_is_laid_at_the_readers_line() {
    let above = "#include <cub/block/block_reduce.cuh>\nstruct P { float x; };";
    let body = "cub::BlockReduce<P, 32>().Sum(*(P*)out);";
    assert_has(&error(&kernel(above, body)), &["--> src/k.cu:5:", body, "uses a template"]);
}

#[test]
#[ignore = "needs NVRTC"]
fn a_kernel_that_vanishes_is_warned_of() {
    let warnings = |source: &str| {
        Diagnostic::join(&compilers()[0].compile(&Request::new("k.cu", source)).unwrap().warnings)
    };
    let template = "template <int STEP>\n__global__ void steps(int* out) { *out = STEP; }\n";
    assert_has(&warnings(template), &["`steps` is a template", "k.cu:2:", ".instance(\"steps<"]);
    assert_eq!(warnings(&kernel(template, "")), "");
    let guarded = format!("#if __CUDA_ARCH__ >= 800\n{}#endif", kernel("", ""));
    assert_has(&warnings(&guarded), &["`k` is in the source", "is 750 at line 1", "compute_80"]);
    assert_eq!(warnings(&guarded.replace("800", "700")), "");
    assert_eq!(warnings(&guarded.replace("__CUDA_ARCH__ >= 800", "0")), "");
    assert_has(
        &warnings(&kernel("", "int unused;")),
        &["warning: variable \"unused\"", "k.cu:4:5"],
    );
}

#[test]
#[ignore = "needs NVRTC"]
fn without_nvidias_headers_the_help_is_to_install_them() {
    let folder = tempfile::tempdir().unwrap();
    let run = |above: &str| {
        let source = format!("{above}\n// launch: k<<<1, 1>>>()\n__global__ void k() {{}}");
        std::fs::write(folder.path().join("a.cu"), source).unwrap();
        let mut run = common::first_kernel();
        run.arg("run").arg(folder.path().join("a.cu")).env("FIRST_KERNEL_CLANG", "none");
        run.env("FIRST_KERNEL_NVRTC", &compilers()[0].file).env("FIRST_KERNEL_DEVICE", "sim");
        run.env("FIRST_KERNEL_CACHE", folder.path());
        run
    };
    for header in ["cuda_fp16.h", "cub/cub.cuh", "cooperative_groups.h"] {
        let mut run = run(&format!("#include <{header}>"));
        common::expect(&mut run, false, &["a.cu:1:", "setup nvrtc"]);
    }
    let above = "#include <cuda_runtime.h>\n#include <utility>\n#include <math_constants.h>\n\
                 static_assert(CUDART_INF_F > CUDART_PI, \"\");";
    common::expect(&mut run(above), true, &["No mistake found"]);
}
