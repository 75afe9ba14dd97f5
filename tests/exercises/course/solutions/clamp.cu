// Write each element of `in` to `out`, but no lower than `low` and no higher than `high`.
extern "C" __global__ void clamp(const float* in, float* out, int n,
                                 float low, float high) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        out[i] = fminf(fmaxf(in[i], low), high);
    }
}
