// launch: k<<<4, 32>>>(zeros(128))
// test error: race
// test says: does not use `blockIdx.x`
__global__ void k(int* out) { out[threadIdx.x] = 7; }
