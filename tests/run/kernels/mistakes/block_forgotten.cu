// launch: number<<<3, 4>>>(output(12))
// test error: race at out[threadIdx.x]
// test says: blockIdx.x * blockDim.x + threadIdx.x
__global__ void number(int* out) { out[threadIdx.x] = threadIdx.x; }
