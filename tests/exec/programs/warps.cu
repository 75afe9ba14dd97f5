#include <assert.h>
#include <cooperative_groups.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <stdio.h>
namespace cg = cooperative_groups;

template <unsigned BLOCK> __global__ void __launch_bounds__(BLOCK) dot(const half* a, const __nv_bfloat16* b, float* sum) {
    assert(blockDim.x == BLOCK);
    auto warp = cg::tiled_partition<32>(cg::this_thread_block());
    float mine = __half2float(a[threadIdx.x]) * __bfloat162float(b[threadIdx.x]);
    long lanes = 1;
    for (int by = 16; by; by /= 2) mine += warp.shfl_down(mine, by), lanes += __shfl_xor_sync(~0u, lanes, by);
    if (warp.thread_rank() == 0) atomicAdd(sum, mine + lanes);
}

int main() {
    half* a;
    __nv_bfloat16* b;
    float* sum;
    cudaMallocManaged(&a, 64 * sizeof *a), cudaMallocManaged(&b, 64 * sizeof *b), cudaMallocManaged(&sum, sizeof *sum);
    for (int i = 0; i < 64; i++) a[i] = __float2half(i * 0.25f), b[i] = __float2bfloat16(i % 3 + 0.001f * (i % 3));
    *sum = 0;
    dot<64><<<1, 64>>>(a, b, sum);
    cudaDeviceSynchronize();
    assert(*sum > 0);
    printf("%g %g %g\n", *sum, __half2float(a[5]), rsqrtf(4));
}
