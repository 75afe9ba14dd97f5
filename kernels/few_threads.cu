// Adds two arrays as a CPU's threads would: each loops over a chunk of its own.
extern "C" __global__ void add_chunks(const float* a, const float* b,
                                      float* out, int n, int chunk) {
    int first = (blockIdx.x * blockDim.x + threadIdx.x) * chunk;
    for (int i = first; i < first + chunk && i < n; i++) {
        out[i] = a[i] + b[i];
    }
}
