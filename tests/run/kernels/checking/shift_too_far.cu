// test error: invalid-shift at high << 32
// launch: pack<<<1, 1>>>(1, 2, output(1))
__global__ void pack(unsigned high, unsigned low, unsigned long long* out) {
    *out = high << 32 | low;
}
