// test warning: overflow at float product
// test warning: overflow at float squared
// test bits may differ: rsqrtf is approximate
// launch: scale<<<1, 2>>>([1, 1e30], output(2), 1e20)
// launch: normalise<<<1, 2>>>([3, 3e25], output(2))
__global__ void scale(const float* x, float* y, float by) {
    float product = x[threadIdx.x] * by;
    y[threadIdx.x] = product;
}
__global__ void normalise(const float* x, float* y) {
    float squared = x[threadIdx.x] * x[threadIdx.x];
    y[threadIdx.x] = x[threadIdx.x] * rsqrtf(squared);
}
