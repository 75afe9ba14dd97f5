// test error: integer-overflow at out[i] =
// test says: computes 46341 * 46341, which does not fit in 32 bits
// test says: thread 5 of block 181
// launch: squares<<<200, 256>>>(output(51200))
__global__ void squares(long long* out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = i * i;
}
