// test says: The checking build was not made: line 4 uses CUB
// test values: out = 496
// launch: total<<<1, 32>>>(output(1))
#include <cub/block/block_reduce.cuh>

__global__ void total(int* out) {
    __shared__ cub::BlockReduce<int, 32>::TempStorage storage;
    int sum = cub::BlockReduce<int, 32>(storage).Sum(threadIdx.x);
    if (threadIdx.x == 0) *out = sum;
}
