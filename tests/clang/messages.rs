//! Errors, warnings and refusals, and the sources that `compile` accepts although NVRTC does not.

use first_kernel_compilation::{Error, Request, Severity};
use first_kernel_sim::{Arg, Launch, Module};
use rayon::prelude::*;

use super::compiler::{compiled, request};
use crate::compile::pasted::Case;

fn kernel(body: &str) -> String {
    format!("__global__ void k(float* out) {{\n    {body}\n}}\n")
}

#[test]
#[ignore = "needs clang"]
fn an_error_has_its_place_and_the_readers_name_for_the_file() {
    let source = kernel("out[thredIdx.x] = 1;");
    let result = compiled(&Request { file_name: "my größe.cu", ..request(&source, true) });
    let Err(Error::Source { diagnostics, .. }) = result else { panic!("{result:?}") };
    let [error] = &diagnostics[..] else { panic!("{diagnostics:?}") };
    assert_eq!(
        (error.severity == Severity::Error, error.line, error.column),
        (true, Some(2), Some(9))
    );
    assert_eq!(error.message, "use of undeclared identifier 'thredIdx'; did you mean 'threadIdx'?");
    assert!(error.text.starts_with("my größe.cu:2:9: error: "), "{}", error.text);
    assert!(!error.text.contains("FIRST_KERNEL"), "{}", error.text);
}

#[test]
#[ignore = "needs clang"]
fn leaving_host_code_out_hides_no_slip_in_a_kernels_type() {
    let source =
        "struct Point { flaot x; };\n__global__ void k(Point* p) {}\nint main() { cudaFree(0); }";
    let result = compiled(&request(source, true));
    let Err(Error::Source { diagnostics, .. }) = result else { panic!("{result:?}") };
    assert_eq!(diagnostics.iter().map(|error| error.line).collect::<Vec<_>>(), [Some(1)]);
}

#[test]
#[ignore = "needs clang"]
fn a_warning_comes_with_the_ptx() {
    let warnings = compiled(&request(&kernel("int spare; *out = 1;"), true)).unwrap().warnings;
    let found: Vec<_> = warnings
        .iter()
        .map(|one| (one.severity == Severity::Error, one.line, one.message.as_str()))
        .collect();
    assert_eq!(found, [(false, Some(2), "unused variable 'spare'")]);
}

#[test]
#[ignore = "needs clang"]
fn what_clang_lacks_is_named_with_its_line() {
    let cases = [
        ("\n#include <mma.h>\n".to_owned(), "the header `mma.h`"),
        (kernel("int lane; asm(\"mov.u32 %0, %laneid;\" : \"=r\"(lane));"), "`asm` with `%` in place of `%%` before a register"),
        (kernel("*out = erfinvf(0.5f);"), "`erfinvf`"),
        (kernel("*(__int128*)out *= *(__int128*)(out + 4);"), "an integer of more than 64 bits"),
        ("#include <array>\nstd::array<int, 2> pair;".into(), "`std::array`"),
        ("#include <cooperative_groups.h>\n__global__ void k() { cooperative_groups::this_grid().sync(); }".into(), "`cooperative_groups::grid_group::sync`"),
    ];
    for (source, feature) in cases {
        let expected = Error::NotAvailable { feature: feature.into(), line: Some(2) };
        assert_eq!(compiled(&request(&source, false)).err(), Some(expected));
    }
}

#[test]
#[ignore = "needs clang"]
fn a_slip_is_an_error_and_not_something_that_clang_lacks() {
    for body in ["__synthreads();", "out[0] = h2 + text;", "__hots__ int x;"] {
        let result = compiled(&request(&kernel(body), true));
        assert!(matches!(result, Err(Error::Source { .. })), "{body}: {result:?}");
    }
}

#[test]
#[ignore = "needs clang"]
fn what_is_pasted_for_nvcc_compiles_here_too() {
    let cases = crate::compile::pasted::cases();
    let failure = |(name, case)| Some(format!("{name}: {}", pasted(case).err()?));
    let failures: Vec<String> = cases.par_iter().filter_map(failure).collect();
    assert!(!cases.is_empty() && failures.is_empty(), "{}", failures.join("\n"));
}

fn pasted(Case { source, threads, out: expected, .. }: &Case) -> Result<(), String> {
    const LACKING: [&str; 4] = ["<cub/", "<cuda/", "<mma.h>", "<array>"];
    let ptx = match compiled(&request(source, true)) {
        Ok(compiled) if compiled.warnings.is_empty() => compiled.ptx,
        Ok(compiled) => return Err(compiled.warnings[0].text.clone()),
        Err(Error::NotAvailable { line: Some(_), .. })
            if LACKING.iter().any(|one| source.contains(one)) =>
        {
            return Ok(());
        }
        Err(error) => return Err(error.to_string()),
    };
    let module = Module::parse(&ptx).map_err(|error| error.to_string())?;
    let Some(expected) = expected else { return Ok(()) };
    let mut out = vec![0; 4 * expected.len()];
    let launch = Launch::new([1, 1, 1], [threads.unwrap_or(1), 1, 1]);
    let findings = module.run("k", &launch, &mut [Arg::Buffer(&mut out)]).unwrap().findings;
    let out: Vec<f32> = out.as_chunks().0.iter().map(|bytes| f32::from_le_bytes(*bytes)).collect();
    if out == *expected && findings.is_empty() {
        Ok(())
    } else {
        Err(format!("{out:?} {findings:?}"))
    }
}

#[test]
#[ignore = "needs clang"]
fn no_file_on_the_disk_can_be_included() {
    let folder = common::Folder::with("secret.h", "__device__ int secret;");
    let source = format!("#include {:?}\n{}", folder.path("secret.h"), kernel("*out = secret;"));
    assert!(matches!(compiled(&request(&source, true)), Err(Error::Source { .. })));
}
