//! Each source in pasted.toml compiles without a warning, and gives its results.

use common::{assert_has, device};
use first_kernel::cudarc::nvrtc::Ptx;
use first_kernel_compilation::{Diagnostic, Request};
use serde::Deserialize;

use super::harness::{compilers, run};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Case {
    pub source: String,
    pub threads: Option<u32>,
    /// Absent for what the simulator cannot run.
    pub out: Option<Vec<f32>>,
    /// An instruction that the PTX must have.
    has: Option<String>,
}

pub fn cases() -> std::collections::BTreeMap<String, Case> {
    toml::from_str(include_str!("pasted.toml")).unwrap()
}

#[test]
#[ignore = "needs NVRTC 12 and 13"]
fn pasted_kernels_compile_and_are_right() {
    for (name, case) in cases() {
        for (index, nvrtc) in compilers().iter().enumerate() {
            let name = format!("{name}, NVRTC {}", nvrtc.version);
            let compiled = nvrtc.compile(&Request::new("k.cu", &case.source));
            let compiled = compiled.unwrap_or_else(|error| panic!("{name}: {error}"));
            assert_eq!(Diagnostic::join(&compiled.warnings), "", "{name}");
            for line in compiled.ptx.lines() {
                assert!(
                    !line.starts_with(".extern .func") || !line.contains(" _Z"),
                    "{name}: {line}"
                );
                let is_known = ["\"/kernels/k.cu\"", "\"/include/", "\"__nv_"]
                    .iter()
                    .any(|path| line.contains(path));
                assert!(!line.contains(".file") || is_known, "{name}: {line}");
            }
            assert_has(&compiled.ptx, &[case.has.as_deref().unwrap_or(".entry k(")]);
            // A real driver may be too old for the second.
            let can_run = index == 0 || first_kernel::is_simulator(&device());
            if let Some(expected) = case.out.as_ref().filter(|_| can_run) {
                let out = run(
                    Ptx::from_src(compiled.ptx),
                    "k",
                    case.threads.unwrap_or(1),
                    expected.len(),
                );
                assert_eq!(&out, expected, "{name}");
            }
        }
    }
}

#[test]
#[ignore = "needs NVRTC"]
fn cudarcs_own_compiler_is_found_after_open() {
    // Another test may have loaded NVRTC already.
    common::alone(|| {
        first_kernel_nvrtc::set_up().unwrap();
        device();
        let source = r#"extern "C" __global__ void k(float* out) { *out = 7; }"#;
        let ptx = first_kernel::cudarc::nvrtc::compile_ptx(source).unwrap();
        assert_has(&ptx.to_src(), &[".entry k("]);
    });
}
