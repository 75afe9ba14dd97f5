// test error: race at scaled = in
// test says: use an ordinary variable
// launch: scale<<<1, 40>>>(counting(40), output(40))
__global__ void scale(const float* in, float* out) {
    __shared__ float scaled;
    scaled = in[threadIdx.x] * 3;
    out[threadIdx.x] = scaled + 1;
}
