// test never says: skipped
// test never says: left out
// Launch it as fill<<<1, n>>>(out).
// launch: fill<<<1, 2>>>(output(2))
__global__ void fill(int* out) {
#if __CUDA_ARCH__ >= 600
    out[threadIdx.x] = 1;
#endif
}
