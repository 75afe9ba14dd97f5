// launch: reverse_in_place<<<1, 64>>>(counting(64), 64)
extern "C" __global__ void reverse_in_place(float* y, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        y[i] = y[n - 1 - i]; // wrong: another thread writes y[n - 1 - i]
    }
}
