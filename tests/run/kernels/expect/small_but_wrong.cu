// test error: wrong-value
// test never says: rounding
__global__ void halve(const float* p, float* out) { *out = *p / 4; }
// launch: halve<<<1, 1>>>([4e-8], output(1))
// expect: out == [2e-8]
