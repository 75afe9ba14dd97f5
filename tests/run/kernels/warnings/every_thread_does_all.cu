// test warning: benign-race at out[k] =
// test says: each one does the whole job
// launch: negate<<<1, 64>>>(counting(64), output(64), 64)
__global__ void negate(const float* in, float* out, int n) {
    for (int k = 0; k < n; k++) out[k] = -in[k];
}
