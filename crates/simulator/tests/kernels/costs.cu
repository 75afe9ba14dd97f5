// One kernel for each kind of cost. Each is launched with 4 blocks of 256 threads.
#define KERNEL(name) extern "C" __global__ void name(const float* in, float* out)

KERNEL(no_cost) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = 2 * in[i];
}

KERNEL(strided_loads) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = in[4 * i];
}

KERNEL(stores_by_column) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i % 32 * 32 + i / 32] = in[i];
}

KERNEL(bank_conflicts) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    __shared__ float tile[256][16];
    tile[threadIdx.x][0] = in[i];
    __syncthreads();
    out[i] = tile[255 - threadIdx.x][0];
}

KERNEL(divergence) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float x = in[i];
    if (i % 2) {
        for (int k = 0; k < 20; k++) x = x * 0.5f + 1;
    } else {
        for (int k = 0; k < 20; k++) x = 3 - x * x * 0.1f;
    }
    out[i] = x;
}

KERNEL(local_memory) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float window[8];
    for (int k = 0; k < 8; k++) window[k] = in[k * 1024 + i];
    out[i] = window[i % 8];
}

KERNEL(contended_atomics) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    atomicAdd(out, in[i]);
}

KERNEL(stray_double) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = in[i] * 0.3;
}
