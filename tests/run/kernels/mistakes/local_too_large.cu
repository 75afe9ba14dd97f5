// launch: pick<<<1, 4>>>(output(4), 3)
// test exit: 1
// test says: `pick` declares 4000000 bytes of local memory; the limit is 524288
// test says: pass a large one in as a buffer
__global__ void pick(float* out, int n) {
    float table[1000000];
    for (int i = 0; i < n; i++) table[i] = i;
    out[threadIdx.x] = table[threadIdx.x % n];
}
