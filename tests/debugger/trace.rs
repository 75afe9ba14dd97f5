//! `first-kernel trace`, and the same in a notebook.

use common::{Folder, ROOT, assert_has, first_kernel, json_of, outcome};
use serde_json::json;

const SOURCE: &str = "__device__ float twice(float v) { return 2 * v; }
__global__ void fill(float* a) { a[blockIdx.x * 4 + threadIdx.y * 2 + threadIdx.x] = 1.5f; }
__global__ void sum(const float* a, float* out) {
    float total = 0;
    for (int i = 0; i <= threadIdx.x; i++)
        total += twice(a[i]);
    out[threadIdx.x] = total;
}
// launch: fill<<<2, (2, 2)>>>(a = output(8))
// launch: sum<<<1, 3>>>(a, output(2))
";

fn trace(flags: &[&str]) -> (i32, String) {
    let folder = Folder::with("k.cu", SOURCE);
    outcome(first_kernel().arg("trace").arg(folder.path("k.cu")).args(flags))
}

#[test]
#[ignore = "needs clang"]
fn a_trace_has_the_lines_the_variables_and_the_accesses() {
    let (code, text) = trace(&["--block", "0", "--thread", "1", "--kernel", "sum"]);
    assert_eq!(code, 1, "another thread of the block overruns: {text}");
    let in_order = [
        "   4 | float total = 0;",
        "total = 0.0",
        "reads a[0] = 1.5",
        "`twice` starts",
        "v = 1.5",
        "total = 3.0",
        "i = 1",
        "total = 6.0",
        "writes out[1] = 6.0",
        "out-of-bounds write",
    ];
    in_order.iter().fold(&text[..], |rest, phrase| {
        rest.split_once(phrase).unwrap_or_else(|| panic!("no `{phrase}` in its place: {text}")).1
    });
    assert!(!text.contains("`fill` starts"));
    assert_has(&trace(&["--thread", "2", "--kernel", "sum"]).1, &["cannot write out[2]"]);
}

#[test]
#[ignore = "needs clang"]
fn a_thread_has_coordinates_or_a_number() {
    for thread in ["1,1", "(1, 1)", "3"] {
        let (code, text) = trace(&["--block", "1", "--thread", thread]);
        assert_eq!(code, 0, "{text}");
        assert_has(&text, &["thread (1, 1) of block 1", "writes a[7] = 1.5"]);
    }
    for (flags, reason) in [
        (["--block", "2"], "no launch has thread 0 of block 2"),
        (["--thread", "x"], "like `3,1`"),
        (["--kernel", "absent"], "no launch line is for `absent`"),
    ] {
        let (code, text) = trace(&flags);
        assert_eq!(code, 2, "{text}");
        assert_has(&text, &[reason]);
    }
}

#[test]
#[ignore = "needs clang"]
fn the_json_has_numbers() {
    let folder = Folder::with("k.cu", SOURCE);
    let report = json_of(
        first_kernel().args(["trace", "--json", "--kernel", "sum"]).arg(folder.path("k.cu")),
    );
    let steps = &report["launches"][0]["steps"];
    assert_eq!((&report["format"], &steps[1]["line"]), (&json!(1), &json!(4)));
    assert_eq!(steps[1]["variables"], json!([{ "name": "total", "value": 0.0 }]));
}

#[test]
#[ignore = "needs `setup rust`"]
fn a_kernel_in_rust_has_its_lines_and_accesses() {
    let (code, text) = outcome(first_kernel().current_dir(ROOT).args([
        "trace",
        "kernels/rust/add.rs",
        "--thread",
        "2",
    ]));
    assert_eq!(code, 0, "{text}");
    assert_has(&text, &["a[i] + b[i]", "reads a[2] = ", "writes out[2] = "]);
}

#[test]
#[ignore = "needs clang"]
fn a_notebook_shows_the_same() {
    let source = "__global__ void k(int* a) {\n    int i = threadIdx.x;\n    a[i] = i < 9;\n}";
    let view = first_kernel::lab::trace(source, "k<<<1, 4>>>(output(4))", 0, 3).unwrap();
    assert_has(&view.to_string(), &["i = 3", "writes a[3] = 1"]);
    assert!(first_kernel::lab::trace(source, "k<<<1, 4>>>(output(4))", 1, 3).is_err());
}
