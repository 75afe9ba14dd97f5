// test error: unset-value at out[threadIdx.x] = kept
// launch: keep<<<1, 4>>>([3, -1, 4, -1], output(4))
__global__ void keep(const float* in, float* out) {
    float kept;
    if (in[threadIdx.x] >= 0) kept = in[threadIdx.x];
    out[threadIdx.x] = kept;
}
