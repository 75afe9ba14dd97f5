// test error: never-written
// test says: no thread writes to this buffer
// test says: To store one, write `=`
// launch: triple<<<1, 8>>>(counting(8), output(8))
__global__ void triple(const int* in, int* out) {
    out[threadIdx.x] == 3 * in[threadIdx.x];
}
