// test error: invalid-shift at 1u <<
// test says: shifts a 32-bit integer by 32
// launch: bits<<<1, 40>>>(output(40))
__global__ void bits(unsigned long long* out) {
    out[threadIdx.x] = 1u << threadIdx.x;
}
