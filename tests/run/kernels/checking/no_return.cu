// test error: missing-return at x < 0
// test says: thread 1 of block 0
// launch: signs<<<1, 3>>>([5, 0, -5], output(3))
__device__ int sign(int x) {
    if (x > 0) return 1;
    if (x < 0) return -1;
}

__global__ void signs(const int* in, int* out) { out[threadIdx.x] = sign(in[threadIdx.x]); }
