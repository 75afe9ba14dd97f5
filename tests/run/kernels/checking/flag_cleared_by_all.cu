// test error: race
// test says: between the two
// test never says: an element of its own
// launch: any_large<<<1, 96>>>(counting(96), output(1))
__global__ void any_large(const int* in, int* answer) {
    __shared__ int seen;
    seen = 0;
    if (in[threadIdx.x] > 70) seen = 1;
    __syncthreads();
    if (threadIdx.x == 0) *answer = seen;
}
