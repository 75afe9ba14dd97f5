// launch: copy_small<<<5, 4>>>(counting(20), output(20))
// test error: assertion-failed at assert(in[i] < 6)
// test says: 3 later blocks never ran

__global__ void copy_small(const int* in, int* out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    assert(in[i] < 6);
    out[i] = in[i];
}
