//! The launch lines that are suggested for a pasted program, each of which is correct.

use common::{assert_has, run_file};
use rayon::prelude::*;

/// Kernels, the launches that their `main` makes, and phrases that the suggestion has.
const PROGRAMS: &[(&str, &str, &[&str])] = &[
    (
        "#define TILE 64
        __global__ void k(const float* x, float* y) { __shared__ float t[TILE];
            int i = blockIdx.x * TILE + threadIdx.x; t[threadIdx.x] = x[i]; __syncthreads();
            y[i] += t[TILE - 1 - threadIdx.x]; }",
        "k<<<4, TILE>>>(a, b);",
        &["k<<<4, 64>>>"],
    ),
    (
        "__global__ void saxpy(int n, float s, float* x, float* y) {
            int i = blockIdx.x * blockDim.x + threadIdx.x; if (i < n) y[i] = s * x[i] + y[i]; }",
        "int N = 1 << 20; saxpy<<<(N + 255) / 256, 256>>>(N, 2.0f, a, b);",
        &[", 256>>>", "2.0"],
    ),
    (
        "template <int B> __global__ void sum(const float* in, float* out) { __shared__ float s[B];
            int t = threadIdx.x; s[t] = in[blockIdx.x * 2 * B + t] + in[blockIdx.x * 2 * B + t + B];
            for (int h = B / 2; h; h /= 2) { __syncthreads(); if (t < h) s[t] += s[t + h]; }
            if (t == 0) out[blockIdx.x] = s[0]; }",
        "sum<128><<<8, 128>>>(a, b);",
        &["sum<128><<<8, 128>>>"],
    ),
    (
        "const int T = 16;
        __global__ void mul(const float* A, const float* B, float* C, int n) {
            __shared__ float a[T][T], b[T][T]; int x = threadIdx.x, y = threadIdx.y;
            int r = blockIdx.y * T + y, c = blockIdx.x * T + x; float s = 0;
            for (int m = 0; m < n / T; m++) { a[y][x] = A[r * n + m * T + x]; b[y][x] = B[(m * T + y) * n + c];
                __syncthreads(); for (int j = 0; j < T; j++) s += a[y][j] * b[j][x]; __syncthreads(); }
            C[r * n + c] = s; }",
        "int n = 1024; dim3 block(T, T), grid(n / T, n / T); mul<<<grid, block>>>(a, b, c, n);",
        &["(16, 16)"],
    ),
    (
        "__global__ void fill(float* x, int n) { int i = blockIdx.x * blockDim.x + threadIdx.x; if (i < n) x[i] = i; }
        __global__ void twice(const float* x, float* y, int n) {
            int i = blockIdx.x * blockDim.x + threadIdx.x; if (i < n) y[i] = 2 * x[i]; }",
        "fill<<<2, 64>>>(a, 100); twice<<<2, 64>>>(a, b, 100);",
        &["a = zeros(100)", "twice<<<2, 64>>>(a, "],
    ),
    (
        "__global__ void bins(const unsigned char* in, unsigned* count, int n) {
            for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
                atomicAdd(&count[in[i]], 1); }",
        "bins<<<4, 128>>>((unsigned char*)a, (unsigned*)b, 5000);",
        &[],
    ),
    (
        "__global__ void flip(float* d, int n) { extern __shared__ float s[]; int t = threadIdx.x;
            s[t] = d[t]; __syncthreads(); d[t] = s[n - t - 1]; }",
        "const int n = 64; flip<<<1, n, n * sizeof(float)>>>(a, n);",
        &["<<<1, 64, 256>>>"],
    ),
    (
        "#define R 3
        __global__ void stencil(const float* in, float* out) { int i = blockIdx.x * blockDim.x + threadIdx.x + R;
            float s = 0; for (int d = -R; d <= R; d++) s += in[i + d]; out[i - R] = s; }",
        "stencil<<<3, 16>>>(a, b);",
        &["(54)", "(48)"],
    ),
    (
        "__global__ void turn(const float* in, float* out, int w, int h) {
            int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
            if (x < w && y < h) out[x * h + y] = in[y * w + x]; }",
        "int w = 1920, h = 1080; turn<<<dim3((w + 31) / 32, (h + 7) / 8), dim3(32, 8)>>>(a, b, w, h);",
        &["(32, 8)"],
    ),
    (
        "__global__ void dot(const float* x, const float* y, float* total, int n) {
            int i = blockIdx.x * blockDim.x + threadIdx.x; float v = i < n ? x[i] * y[i] : 0;
            for (int d = 16; d; d /= 2) v += __shfl_down_sync(~0u, v, d);
            if (threadIdx.x % 32 == 0) atomicAdd(total, v); }",
        "int n = count(); dot<<<(n + 255) / 256, 256>>>(a, b, c, n);",
        &[],
    ),
    (
        "__global__ void spmv(const int* row, const int* col, const float* v, const float* x, float* y, int n) {
            int r = blockIdx.x * blockDim.x + threadIdx.x; if (r >= n) return; float s = 0;
            for (int j = row[r]; j < row[r + 1]; j++) s += v[j] * x[col[j]]; y[r] = s; }",
        "spmv<<<1, 32>>>((int*)a, (int*)b, c, c, d, 20);",
        &[],
    ),
    (
        "template <class T> __global__ void clamp(T* x, T top, size_t n) {
            size_t i = blockIdx.x * (size_t)blockDim.x + threadIdx.x; if (i < n && x[i] > top) x[i] = top; }",
        "clamp<float><<<count(), 96>>>(a, 1.5f, count());",
        &["clamp<float><<<", ", 96>>>"],
    ),
];

fn program(kernels: &str, launches: &str) -> String {
    format!("{kernels}\nint count();\nint main() {{\nfloat *a, *b, *c, *d;\n{launches}\n}}\n")
}

#[test]
#[ignore = "needs NVRTC"]
fn a_correct_program_runs_cleanly_from_its_suggested_lines() {
    PROGRAMS.par_iter().for_each(|(kernels, launches, phrases)| {
        let source = program(kernels, launches);
        let (_, help) = run_file("k.cu", &source, &[]);
        assert_has(&help, phrases);
        let lines = Vec::from_iter(help.lines().filter(|line| line.starts_with("    // launch:")));
        assert_eq!(lines.len(), launches.matches("<<<").count(), "{help}");
        let (code, text) = run_file("k.cu", format!("{}\n{source}", lines.join("\n")), &[]);
        assert_eq!(code, 0, "{help}\n{text}");
    });
}

#[test]
#[ignore = "needs NVRTC"]
fn with_no_clean_launch_the_reader_is_told_what_to_supply() {
    let kernel =
        "__global__ void k(const int* key, int* out) { assert(key[0] == 4711); *out = 1; }";
    let (code, help) = run_file("k.cu", program(kernel, "k<<<1, 1>>>((int*)a, (int*)b);"), &[]);
    assert_eq!(code, 2);
    assert_has(&help, &["const int* key", "assertion failed"]);
}

#[test]
#[ignore = "needs NVRTC"]
fn a_line_may_use_the_constants_of_its_file() {
    let source = "#define BLOCK (4 * 8)\nconstexpr int N = 3 * BLOCK - 1;\n\
        // launch: k<<<(N + BLOCK - 1) / BLOCK, BLOCK, BLOCK * sizeof(float)>>>(output(N), N)\n\
        __global__ void k(float* out, int n) { int i = blockIdx.x * BLOCK + threadIdx.x; if (i < n) out[i] = 1; }";
    let (code, text) = run_file("k.cu", source, &[]);
    assert_eq!(code, 0, "{text}");
    assert_has(&text, &["sum 95"]);
}
