// launch: remember<<<1, 1>>>(kept = zeros(4))
// launch: fill<<<1, 4>>>()
// test values: kept = 0 2 4 6
__device__ int* target;
__global__ void remember(int* buffer) { target = buffer; }
__global__ void fill() { target[threadIdx.x] = 2 * threadIdx.x; }
