//! Which times the bench's table sets side by side.

use super::programs::{CUDA, LIBRARIES, PYTHON_ON_GPU, SOFTMAX, TOKEN_TIME, TRANSFORMERS};
use super::samples::{HUGE, LARGE, PRODUCT, SCORES, SMALL, WEIGHTS};

/// The name to print, the program that was timed, and that program's label.
type Entry = (&'static str, &'static str, &'static str);

/// Each section's title, size and rows.
pub fn sections() -> [(&'static str, usize, Vec<Entry>); 13] {
    let beside = |ours: Entry, label, more: &[Entry]| {
        let peers = [CUDA].into_iter().chain(PYTHON_ON_GPU).map(|peer| (peer, peer, label));
        [ours].into_iter().chain(peers).chain(more.iter().copied()).collect()
    };
    let everyone = |example, label, more| beside(("Rust", example, label), label, more);
    let mapped = ("Rust, mapped", "pinned", "mapped round trip");
    let overlapped = ("Rust, overlapped", "overlap", "overlapped round trip");
    let kernels = vec![
        ("vector_add", "bandwidth", "vector_add"),
        ("vector_add4", "bandwidth", "vector_add4"),
        ("CUB", CUDA, "CUB"),
    ];
    let launches = [
        ("Rust, float4", "launch", "vector_add4"),
        ("Rust, float4 as a graph", "launch", "vector_add4, as a graph"),
        ("Rust, nothing to add", "launch", "nothing to add"),
    ];
    let from_ordinary = [
        ("Rust, staged", "staged", "staged round trip"),
        ("NumPy, one core", "NumPy", "CPU, one core"),
        ("CPU, one core", "staged", "CPU, one core"),
        ("CPU, all cores", "staged", "CPU, all cores"),
    ];
    let from_pinned = [
        mapped,
        ("upload alone, in mapped's run", "pinned", "pinned upload alone"),
        overlapped,
        ("upload alone, in overlapped's run", "overlap", "pinned upload alone"),
    ];
    let million = vec![
        mapped,
        ("one core, in mapped's run", "pinned", "CPU, one core"),
        overlapped,
        ("one core, in overlapped's run", "overlap", "CPU, one core"),
        ("CPU, all cores", "pinned", "CPU, all cores"),
    ];
    let transposes = vec![
        ("transpose_downwards", "transpose", "transpose_downwards"),
        ("copy", "transpose", "copy"),
    ];
    let sums = vec![("sum_unrolled", "sum", "sum_unrolled"), ("CUB", LIBRARIES, "CUB sum")];
    let products = vec![
        ("matmul_prefetch", "matmul", "matmul_prefetch"),
        ("cuBLAS", LIBRARIES, "cuBLAS"),
        ("cuBLAS, TF32", LIBRARIES, "cuBLAS, TF32"),
    ];
    let twins = [
        "addition, CUDA C++",
        "addition, Rust",
        "sum, CUDA C++",
        "sum, Rust",
        "transpose, CUDA C++",
        "transpose, Rust",
        "softmax, CUDA C++",
        "softmax, Rust",
        "short softmax, CUDA C++",
        "short softmax, Rust",
        "GELU, CUDA C++",
        "GELU, Rust",
    ];
    let histograms = vec![
        ("histogram_lanes", "histogram", "histogram_lanes"),
        ("CUB", LIBRARIES, "CUB histogram"),
    ];
    let scans = vec![
        ("scan_one_pass", "scan", "scan_one_pass"),
        ("CUB", LIBRARIES, "CUB scan"),
        ("copy", "scan", "copy"),
    ];
    let softmaxes = vec![
        ("softmax_registers", "softmax", "softmax_registers"),
        ("PyTorch", SOFTMAX, "softmax"),
        ("copy", "softmax", "copy"),
    ];
    let tokens = vec![
        ("ours, plain", TOKEN_TIME, "plain"),
        ("ours, fused", TOKEN_TIME, "fused"),
        ("ours, fused, as a graph", TOKEN_TIME, "fused, as a graph"),
        ("Transformers' generate", TRANSFORMERS, "generate"),
        ("PyTorch", TRANSFORMERS, "step"),
        ("PyTorch, as a graph", TRANSFORMERS, "step, as a graph"),
        ("torch.compile, as a graph", TRANSFORMERS, "torch.compile, as a graph"),
        ("one read of the weights", LIBRARIES, "CUB sum"),
    ];
    [
        ("Kernel alone", HUGE, kernels),
        (
            "Launch and wait",
            SMALL,
            beside(("Rust", "launch", "vector_add"), "launch and wait", &launches),
        ),
        ("Ordinary round trip", LARGE, everyone("staged", "ordinary round trip", &from_ordinary)),
        ("Pinned round trip", LARGE, everyone("pinned", "pinned round trip", &from_pinned)),
        ("Pinned round trip", SMALL, million),
        ("Transpose", HUGE, transposes),
        ("Sum", HUGE, sums),
        ("Matrix product", PRODUCT, products),
        ("Kernels in Rust", HUGE, twins.map(|label| (label, "rust_race", label)).into()),
        ("Histogram", HUGE, histograms),
        ("Scan", HUGE, scans),
        ("Softmax", SCORES, softmaxes),
        ("A token of GPT-2", WEIGHTS, tokens),
    ]
}
