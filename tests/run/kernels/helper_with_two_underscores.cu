// launch: thirds<<<1, 3>>>(output(3))
// test values: out = 0 1 2
// test says: host code is left out
__device__ int __third(int x) { return x / 3; }
void quit() { exit(2); }
__global__ void thirds(int* out) { out[threadIdx.x] = __third(3 * threadIdx.x); }
