// test says: this launch is skipped
// test says: so code for a newer card is left out
// test says: `main` was left out, and was not checked
// launch: fill<<<1, 2>>>(output(2))
// launch fill<<<1, 3>>>(output(3))
__global__ void fill(int* out) {
#if __CUDA_ARCH__ >= 9900
    out[threadIdx.x + 1000] = 1;
#else
    out[threadIdx.x] = 1;
#endif
}
int main() {}
