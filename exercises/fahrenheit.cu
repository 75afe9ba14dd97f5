// Repair: turn degrees Celsius into degrees Fahrenheit. The answer is right, but it
// is computed in `double`s. Do all the arithmetic in `float`s.
// The launch has at least one thread for each element.
extern "C" __global__ void fahrenheit(const float* celsius, float* out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        out[i] = celsius[i] * (9.0 / 5.0) + 32.0;
    }
}
