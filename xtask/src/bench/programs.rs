//! Who takes part in the bench.

/// The examples that stand for this book, with their flags. The block sizes were tuned on an H200.
pub const OURS: [(&str, &[&str]); 8] = [
    ("bandwidth", &["--size", "268435456", "--block-size", "736"]),
    ("launch", &["--block-size", "512"]),
    ("pinned", &[]),
    ("overlap", &[]),
    ("staged", &[]),
    ("transpose", &[]),
    ("sum", &[]),
    ("matmul", &[]),
];
pub const CUDA: &str = "CUDA C++";
pub const LIBRARIES: &str = "CUB and cuBLAS";
pub const PYTHON_ON_GPU: [&str; 3] = ["Numba", "CuPy", "PyTorch"];
