__device__ unsigned shake(unsigned x) {
    for (int round = 0; round < 40; round++) {
        x ^= x << 13;
        x ^= x >> 7;
    }
    return x;
}

__device__ unsigned stir(unsigned x) {
    for (int round = 0; round < 40; round++) {
        x = (x * 69069) ^ (x >> 11);
    }
    return x;
}

extern "C" __global__ void mix(const int* in, int* out, int n) {
    int t = threadIdx.x;
    int place = t < 128 ? 2 * t : 2 * (t - 128) + 1;
    int i = blockIdx.x * blockDim.x + place;
    if (i < n) {
        if (i % 2 == 0) {
            out[i] = shake(in[i]);
        } else {
            out[i] = stir(in[i]);
        }
    }
}
