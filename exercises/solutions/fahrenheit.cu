extern "C" __global__ void fahrenheit(const float* celsius, float* out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        out[i] = celsius[i] * (9.0f / 5.0f) + 32.0f;
    }
}
