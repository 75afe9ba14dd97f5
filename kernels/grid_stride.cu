// Three ways to divide the elements of one addition among threads.

// ANCHOR: strided
// Adds every `stride`th element, starting at `first`.
extern "C" __global__ void add_strided(const float* a, const float* b,
                                       float* out, int n, int first, int stride) {
    size_t thread = blockIdx.x * blockDim.x + threadIdx.x;
    size_t i = first + thread * stride;
    if (i < n) {
        out[i] = a[i] + b[i];
    }
}
// ANCHOR_END: strided

// ANCHOR: chunks
// Each thread takes one chunk, as a CPU thread would. Right, but slow.
extern "C" __global__ void add_chunks(const float* a, const float* b,
                                      float* out, int n) {
    size_t thread = blockIdx.x * blockDim.x + threadIdx.x;
    size_t threads = gridDim.x * blockDim.x;
    size_t chunk = (n + threads - 1) / threads;
    size_t start = thread * chunk;
    for (size_t i = start; i < start + chunk && i < n; i++) {
        out[i] = a[i] + b[i];
    }
}
// ANCHOR_END: chunks

// ANCHOR: grid_stride
// The whole grid moves along the array together.
extern "C" __global__ void add_grid_stride(const float* a, const float* b,
                                           float* out, int n) {
    size_t thread = blockIdx.x * blockDim.x + threadIdx.x;
    size_t threads = gridDim.x * blockDim.x;
    for (size_t i = thread; i < n; i += threads) {
        out[i] = a[i] + b[i];
    }
}
// ANCHOR_END: grid_stride
