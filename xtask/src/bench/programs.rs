//! Who takes part in the bench.

/// The examples that stand for this book, with their flags. The block sizes were tuned on an H200.
pub const OURS: [(&str, &[&str]); 12] = [
    ("bandwidth", &["--size", "268435456", "--block-size", "736"]),
    ("launch", &["--block-size", "512"]),
    ("pinned", &[]),
    ("overlap", &[]),
    ("staged", &[]),
    ("transpose", &[]),
    ("sum", &[]),
    ("matmul", &[]),
    ("rust_race", &["--size", "268435456"]),
    ("histogram", &[]),
    ("scan", &[]),
    ("softmax", &[]),
];
/// Ours too, but it needs a download, so it may be missing like a peer.
pub const TOKEN_TIME: &str = "token_time";
pub const CUDA: &str = "CUDA C++";
pub const LIBRARIES: &str = "CUB and cuBLAS";
pub const SOFTMAX: &str = "PyTorch softmax";
pub const TRANSFORMERS: &str = "Transformers";
pub const PYTHON_ON_GPU: [&str; 3] = ["Numba", "CuPy", "PyTorch"];

/// These time the host as much as the card, and their times move from one process to the next.
/// So they run several times, and so does each of [`PYTHON_ON_GPU`].
pub const REPEATED: [&str; 4] = ["launch", "pinned", "overlap", "staged"];
pub const PROCESSES: usize = 5;
