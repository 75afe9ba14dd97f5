// Each kernel works on a GPU, and draws one warning, which must point at every line marked `HERE`.
// They are launched as those of faults.cu are.
#define KERNEL(name) extern "C" __global__ void name(const int* in, int* out, int n)

KERNEL(same_value) {
    if (threadIdx.x < 2) out[blockIdx.x] = in[blockIdx.x]; // HERE
}

__device__ int visited;

KERNEL(tested_value) {
    if (visited == 0) visited = n; // HERE
}

KERNEL(skipped_barrier) {
    if (threadIdx.x < n / 5) {
        __syncthreads(); // HERE
    }
}

KERNEL(two_dynamic_arrays) {
    extern __shared__ int keys[];
    extern __shared__ int values[];
    if (n < 0) keys[threadIdx.x] = 1; // HERE
    if (n < -1) values[threadIdx.x] = 2; // HERE
}

KERNEL(not_a_number) {
    float ratio = in[0] / (float)in[threadIdx.x]; // HERE
    if (blockIdx.x == 0) ((float*)out)[threadIdx.x] = 2 * ratio; // HERE
}

KERNEL(format_too_narrow) {
    if (blockIdx.x + threadIdx.x == 0) printf("%d\n", (size_t)n); // HERE
}
