// test error: out-of-bounds at float last
// test says: more threads than elements
// test never says: neighbour
// launch: reverse<<<2, 4>>>(counting(7), zeros(8), 7)
__global__ void reverse(const float* in, float* out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float last = in[n - 1 - i];
    out[i] = last;
}
