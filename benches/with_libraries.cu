// NVIDIA's own sum, histogram and scan from CUB, and its matrix product from cuBLAS.

#include <cmath>
#include <cub/device/device_histogram.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cublas_v2.h>
#include <numeric>
#include <thread>

#include "harness.cuh"

void check(cublasStatus_t status) {
    if (status != CUBLAS_STATUS_SUCCESS) {
        std::fprintf(stderr, "error: %s\n", cublasGetStatusString(status));
        std::exit(EXIT_FAILURE);
    }
}

template <class T> T* upload(const std::vector<T>& values) {
    T* buffer = nullptr;
    size_t bytes = values.size() * sizeof(T);
    check(cudaMalloc(&buffer, bytes));
    check(cudaMemcpy(buffer, values.data(), bytes, cudaMemcpyHostToDevice));
    return buffer;
}

template <class T> std::vector<T> download(const T* buffer, size_t n) {
    std::vector<T> values(n);
    check(cudaMemcpy(values.data(), buffer, n * sizeof(T), cudaMemcpyDeviceToHost));
    return values;
}

template <class T> std::vector<T> random_integers(int n) {
    std::mt19937 generator(1);
    std::vector<T> values(n);
    for (T& value : values) value = generator();
    return values;
}

// `call` runs one of CUB's algorithms, from an input to an output.
template <class T, class Call>
void time_cub(const char* label, const std::vector<T>& h_x,
              const std::vector<unsigned>& expected, Call call) {
    T* d_x = upload(h_x);
    unsigned* d_out = upload(std::vector<unsigned>(expected.size()));

    // The first call only says how much room it needs. That is not timed.
    void* room = nullptr;
    size_t bytes = 0;
    check(call(room, bytes, d_x, d_out));
    check(cudaMalloc(&room, bytes));
    Samples samples = by_events(REPEATS, [&] { check(call(room, bytes, d_x, d_out)); });

    std::vector<unsigned> h_out = download(d_out, expected.size());
    for (size_t i = 0; i < expected.size(); i++) {
        if (h_out[i] != expected[i]) fail(label, i);
    }
    print(label, samples, h_x.size());
    check(cudaFree(room));
    check(cudaFree(d_out));
    check(cudaFree(d_x));
}

void time_sum(int n) {
    std::vector<unsigned> h_x = random_integers<unsigned>(n);
    unsigned total = std::accumulate(h_x.begin(), h_x.end(), 0u);
    time_cub("CUB sum", h_x, {total}, [&](void* room, size_t& bytes, auto x, auto out) {
        return cub::DeviceReduce::Sum(room, bytes, x, out, n);
    });
}

void time_histogram(int n) {
    std::vector<unsigned char> h_x = random_integers<unsigned char>(n);
    std::vector<unsigned> counts(256);
    for (unsigned char value : h_x) counts[value]++;
    time_cub("CUB histogram", h_x, counts, [&](void* room, size_t& bytes, auto x, auto out) {
        return cub::DeviceHistogram::HistogramEven(room, bytes, x, out, 257, 0, 256, n);
    });
}

void time_scan(int n) {
    std::vector<unsigned> h_x = random_integers<unsigned>(n), totals(n);
    std::partial_sum(h_x.begin(), h_x.end(), totals.begin());
    time_cub("CUB scan", h_x, totals, [&](void* room, size_t& bytes, auto x, auto out) {
        return cub::DeviceScan::InclusiveSum(room, bytes, x, out, n);
    });
}

// ANCHOR: cublas
// cuBLAS keeps a matrix column by column, so it sees each of ours transposed.
// The transpose of a * b is b's transpose times a's, so we pass b first.
void multiply(cublasHandle_t cublas, const float* a, const float* b, float* c,
              int m, int n, int k) {
    const float one = 1.0f;
    const float zero = 0.0f;
    check(cublasSgemm(cublas, CUBLAS_OP_N, CUBLAS_OP_N, n, m, k,
                      &one, b, n, a, k, &zero, c, n));
}
// ANCHOR_END: cublas

std::vector<float> product_on_cpu(const std::vector<float>& a, const std::vector<float>& b,
                                  int side) {
    std::vector<float> c(a.size());
    int cores = std::max(1u, std::thread::hardware_concurrency());
    auto work_out_rows = [&](int first) {
        for (int row = first; row < side; row += cores) {
            for (int i = 0; i < side; i++) {
                float from_a = a[row * side + i];
                for (int column = 0; column < side; column++) {
                    c[row * side + column] += from_a * b[i * side + column];
                }
            }
        }
    };
    std::vector<std::thread> threads;
    for (int core = 0; core < cores; core++) threads.emplace_back(work_out_rows, core);
    for (std::thread& thread : threads) thread.join();
    return c;
}

void time_products(int side) {
    int n = side * side;
    std::vector<float> h_a = random_floats(n, 1), h_b = random_floats(n, 2);
    std::vector<float> expected = product_on_cpu(h_a, h_b, side);
    float *d_a = upload(h_a), *d_b = upload(h_b);
    cublasHandle_t cublas;
    check(cublasCreate(&cublas));

    auto measure = [&](const char* label, cublasMath_t mode, float tolerance) {
        float* d_c = upload(std::vector<float>(n));
        check(cublasSetMathMode(cublas, mode));
        Samples samples =
            by_events(PRODUCT_REPEATS, [&] { multiply(cublas, d_a, d_b, d_c, side, side, side); });
        std::vector<float> h_c = download(d_c, n);
        for (int i = 0; i < n; i++) {
            bool is_close = std::abs(h_c[i] - expected[i]) <= tolerance * expected[i];
            if (!is_close) fail(label, i);
        }
        print(label, samples, n);
        check(cudaFree(d_c));
    };
    // The default leaves TF32 off, and is held to the tolerance of our own kernels.
    measure("cuBLAS", CUBLAS_DEFAULT_MATH, 2 * 0x1p-23f * std::sqrt(float(side)));
    // TF32 keeps 10 bits of each factor.
    measure("cuBLAS, TF32", CUBLAS_TF32_TENSOR_OP_MATH, 2 * 0x1p-10f);
    check(cublasDestroy(cublas));
}

int main() {
    check(cudaSetDevice(0));
    time_sum(1 << 28);
    time_sum(123532032); // as many bytes as a token of GPT-2 reads
    time_histogram(1 << 28);
    time_scan(1 << 28);
    time_products(4096);
}
