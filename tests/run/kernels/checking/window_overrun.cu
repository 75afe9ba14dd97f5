// test error: out-of-bounds at window[j] = in
// test says: element 3 of a local array
// launch: smooth<<<1, 4>>>(counting(16), output(4))
__global__ void smooth(const float* in, float* out) {
    float window[3];
    for (int j = 0; j <= 3; j++) window[j] = in[threadIdx.x + j];
    out[threadIdx.x] = window[0] + window[1] + window[2];
}
