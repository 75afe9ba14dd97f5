//! The profile: its counts, its advice, and each way to ask for it.
//!
//! `tests/conformance/counters.rs` holds the sectors and conflicts to a GPU's.

mod advice;

use common::{Folder, ROOT, assert_has, example, expect, first_kernel, outcome};
use first_kernel::CheckedKernel;
use first_kernel::lesson::one_thread_each;
use serde_json::Value;

/// The `profile` of `run --json`, which must find no mistake.
fn profile_of(path: impl AsRef<std::ffi::OsStr>, flags: &[&str]) -> Value {
    let mut command = first_kernel();
    command.current_dir(ROOT).args(["run", "--profile", "--json"]).arg(path).args(flags);
    let report = common::json_of(&mut command);
    assert_eq!(report["verdict"], "clean", "{report:#}");
    report["profile"].clone()
}

fn profile_of_source(source: &str) -> Value {
    profile_of(Folder::with("mine.cu", source).path("mine.cu"), &[])
}

pub fn kinds_of_advice(profile: &Value) -> Vec<&str> {
    let kernels = profile["kernels"].as_array().unwrap();
    let advice = kernels.iter().flat_map(|kernel| kernel["advice"].as_array().unwrap());
    let mut kinds = Vec::from_iter(advice.map(|piece| piece["kind"].as_str().unwrap()));
    kinds.dedup();
    kinds
}

#[test]
fn each_count_is_what_the_source_implies() {
    let cases = [
        ("costs", "nearest_by_point", "global_load_requests", 32 * 32 * 2),
        ("costs", "nearest_by_point", "global_load_ideal_sectors", 32 * 32 * (4 + 1)),
        ("costs", "nearest_by_point", "distinct_bytes_read", 4 * (1024 * 32 + 32)),
        ("costs", "nearest_by_point", "distinct_bytes_written", 4 * 1024),
        ("costs", "nearest_by_point", "f32_operations", 1024 * 32 * 3),
        ("costs", "walk_alternate", "divergent_branches", 32),
        ("costs", "walk_by_warp", "divergent_branches", 0),
        ("costs", "digits_local", "local_load_bytes", 1024 * 64 * 4),
        ("costs", "settle_double", "f64_operations", 1024 * 256 * 2),
        ("costs", "settle_float", "f64_operations", 0),
        ("sum", "sum_wide", "atomics_on_one_address", 8),
    ];
    for (file, kernel, count, expected) in cases {
        let profile = profile_of(format!("kernels/{file}.cu"), &["--kernel", kernel]);
        assert_eq!(profile[count], expected, "{kernel}: {count}");
    }
}

#[test]
fn the_launches_of_a_file_are_summed() {
    let both = ["--kernel", "transpose_naive", "--kernel", "transpose_tiled"];
    let profile = profile_of("kernels/transpose.cu", &both);
    assert_eq!(profile["launches"], 2);
    assert_eq!(profile["global_store_sectors"], 65_536 + 8192);
    assert_eq!(profile["shared_load_conflicts"], 63_488);
    assert_eq!(kinds_of_advice(&profile), ["uncoalesced-stores", "bank-conflicts"]);
}

#[test]
fn an_unknown_kernel_is_refused_with_those_that_there_are() {
    let flags = ["run", "kernels/sum.cu", "--kernel", "sum"];
    let (code, text) = outcome(first_kernel().current_dir(ROOT).args(flags));
    assert_eq!(code, 2);
    assert_has(&text, &["no launch line is for `sum`", "`sum_loop`, `sum_unrolled`, `sum_wide`"]);
}

#[test]
fn a_variable_profiles_any_program() {
    let reduce = |value| {
        let mut command = example("reduce");
        command.env("FIRST_KERNEL_DEVICE", "sim").env("FIRST_KERNEL_PROFILE", value);
        command
    };
    let phrases = ["profile: `sum_atomic`", "atomics update one address", "profile: `sum_loop`"];
    let text = expect(&mut reduce("1"), true, &phrases);
    assert!(!text[text.find("profile: `").unwrap()..].contains(" ms"), "{text}");
    assert!(!expect(&mut reduce("0"), true, &[]).contains("profile:"));
    expect(&mut reduce("lots"), false, &["FIRST_KERNEL_PROFILE"]);
}

#[test]
fn a_checked_launch_is_profiled_without_touching_its_buffers() {
    let ctx = common::device();
    let stream = ctx.default_stream();
    let source = include_str!("../../kernels/vector_add.cu");
    let ptx = first_kernel::compile("kernels/vector_add.cu", source).unwrap();
    let kernel = CheckedKernel::load(&ctx, ptx, "vector_add").unwrap();
    let d_a = stream.clone_htod(&[1.0f32; 64]).unwrap();
    let mut d_out = stream.alloc_zeros::<f32>(64).unwrap();
    let mut profile = |n: i32| {
        let mut launch = kernel.launch_builder(&stream);
        launch.arg(&d_a).arg(&d_a).arg(&mut d_out).arg(&n).profile(one_thread_each(96, 32))
    };
    let counts = profile(64).unwrap().total();
    assert_eq!((counts.global_load_sectors, counts.global_store_sectors), (16, 8));
    assert_has(&profile(65).unwrap_err().to_string(), &["no profile", "element 64"]);
    assert_eq!(stream.clone_dtoh(&d_out).unwrap(), [0.0; 64]);
}
