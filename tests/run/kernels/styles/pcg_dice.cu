// PCG32 dice rolls with __umulhi and a funnel shift.
// launch: dice<<<1, 50>>>(out = output(50))
// test values: out = 75 72 67 77 75 57 65 58 79 81 67 71 73 75 73 73 62 70 70 72 74 74 76 72 77 70 72 86 78 73 74 68 66 72 67 62 71 66 65 67 78 80 69 57 66 81 66 63 65 67
// test advice: none

#include <cstdint>
struct Pcg { uint64_t s; __device__ uint32_t operator()() { s = s * 6364136223846793005ULL + 1442695040888963407ULL; uint32_t x = ((s >> 18) ^ s) >> 27; return __funnelshift_r(x, x, s >> 59); } };
__global__ void dice(int *out) { Pcg g{threadIdx.x * UINT64_C(0x9E3779B97F4A7C15) + 1}; int t = 0; for (int i = 0; i < 20; i++) t += __umulhi(g(), 6) + 1; out[threadIdx.x] = t; }
