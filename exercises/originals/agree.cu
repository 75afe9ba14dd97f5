// Repair: out[i] is in[i] shaken if i is even, and stirred if i is odd. The answer
// is right, but every warp diverges, so half of its lanes are inactive.
// The launch has just enough blocks of 256 threads for n elements.
// Limits, on average: at least 28 of a warp's 32 lanes are active, and a thread
// runs at most 240 instructions. So no thread can compute both results.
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
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        if (i % 2 == 0) {
            out[i] = shake(in[i]);
        } else {
            out[i] = stir(in[i]);
        }
    }
}
