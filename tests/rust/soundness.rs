//! What safe Rust promises also holds in a kernel.

use common::{assert_has, json_of};

use super::{first_kernel, run_file};

const ORDERINGS: &str = "tests/rust/kernels/orderings.rs";

fn run_kernel(launch: &str, kernel: &str) -> (i32, String) {
    run_file(
        format!("// launch: {launch}\nuse first_kernel_device::*;\n#[kernel]\n{kernel}\n"),
        &[],
    )
}

/// On a GPU, the card runs these too.
#[test]
#[ignore = "needs rust-src"]
fn with_any_compiler_atomics_keep_their_orderings() {
    let report = json_of(first_kernel().args(["run", "--json", ORDERINGS]));
    assert_eq!(report["verdict"], "clean", "{report:#}");
    let buffers = report["buffers"].as_array().unwrap().iter();
    let totals = buffers.filter(|buffer| buffer["name"].as_str().unwrap().starts_with("total"));
    assert_eq!(Vec::from_iter(totals.map(|buffer| &buffer["values"][0])), [64, 64, 64]);

    let relaxed = xtask::files::read(ORDERINGS).unwrap().replace("(0, Release)", "(0, Relaxed)");
    assert_has(&run_file(relaxed, &[]).1, &["data race in kernel `swap_lock`"]);
}

#[test]
#[ignore = "needs rust-src"]
fn a_load_and_then_a_store_is_a_race() {
    let kernel = "fn k(c: &[AtomicU32]) { c[0].store(c[0].load(Relaxed) + 1, Relaxed); }";
    let (code, text) = run_kernel("k<<<4, 64>>>(zeros(1))", kernel);
    assert_eq!(code, 1, "{text}");
    assert_has(&text, &["data race", "`fetch_add`"]);
}

#[test]
#[ignore = "needs rust-src"]
fn one_buffer_is_never_lent_twice() {
    let cases = [
        ("Output<u32>", "Output<u32>", 1),
        ("&[AtomicU32]", "Output<u32>", 1),
        ("&[u32]", "&[Counter]", 1),
        ("&[u32]", "&[u32]", 0),
        ("&[Counter]", "&[AtomicU32]", 0),
    ];
    for (first, second, wanted) in cases {
        let kernel = format!("fn k(_a: {first}, _b: {second}) {{}}\npub type Counter = AtomicU32;");
        let (code, text) = run_kernel("k<<<1, 4>>>(a = zeros(4), a)", &kernel);
        assert_eq!((code, text.contains("give a second buffer")), (wanted, wanted == 1), "{text}");
    }
}

#[test]
#[ignore = "needs rust-src"]
fn no_other_type_can_be_printed() {
    let kernel = "fn k() {}\nstruct Any;\nimpl first_kernel_device::__macros::Print for Any {\n\
        const LETTERS: [&str; 2] = [\"s\"; 2];\nfn bits(&self) -> u64 { 8 }\n}";
    assert_has(&run_kernel("k<<<1, 1>>>()", kernel).1, &["does not compile", "Sealed"]);
}

#[test]
#[ignore = "needs rust-src"]
fn a_rows_length_counts_as_used() {
    let kernel = "fn k(#[rows_of(w)] mut o: Output2d<u32>, w: usize) { *o.mine().unwrap() = 1; }";
    let (code, text) = run_kernel("k<<<1, (2, 2)>>>(output(4), 2)", kernel);
    assert_eq!((code, text.contains("warning")), (0, false), "{text}");
}

#[test]
#[ignore = "needs rust-src"]
fn a_warp_gets_only_a_row_that_lies_wholly_in_the_buffer() {
    let kernel = "fn k(#[rows_of(w)] mut o: OutputRows<u32>, w: usize) {\n\
        if let Some(mut row) = o.mine() { for (_, e) in row.all_mine() { *e += 1; } } }";
    for (width, sum) in [("0", 0), ("7", 98), ("33", 99), ("100", 100), ("101", 0), ("1 << 62", 0)]
    {
        let (code, text) = run_kernel(&format!("k<<<4, 128>>>(zeros(100), {width})"), kernel);
        assert_eq!((code, text.contains(&format!(", sum {sum}\n"))), (0, true), "{text}");
    }
}

#[test]
#[ignore = "needs rust-src"]
fn the_sums_refuse_another_block_size() {
    let source = xtask::files::read("kernels/rust/sum.rs").unwrap().replace("4, 256", "8, 128");
    for kernel in ["sum_shared", "sum_shuffle"] {
        assert_has(&run_file(&source, &["--kernel", kernel]).1, &["panics", "has_block_size"]);
    }
}
