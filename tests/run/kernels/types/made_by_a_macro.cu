// launch: squares<<<1, 4>>>(3, zeros(4))
// launch: squares<<<1, 4>>>(3, zeros(2))
// test error: out-of-bounds
// test says: element 2 of `table`
// test values: table = 0 1 4 0
#define KERNEL(NAME, T) extern "C" __global__ void NAME(size_t count, T* table)
KERNEL(squares, double) {
    if (threadIdx.x < count) table[threadIdx.x] = threadIdx.x * threadIdx.x;
}
