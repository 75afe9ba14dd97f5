// NVIDIA's header writes these in `asm`, with no space in `.reg.b32`.
// launch: curves<<<1, 1>>>(output(2), 1)
// test values: out = 2.718 0
// test tolerance: 1e-3
// test bits may differ: approximate instructions
#include <cuda_fp16.h>
__global__ void curves(float* out, float x) {
    __half h = __float2half(x);
    out[0] = hexp(h);
    out[1] = hlog(h);
}
