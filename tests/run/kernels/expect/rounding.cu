// test error: wrong-value
// test says: as small as rounding
// test says: within 1e-7
__global__ void sum(const float* p, float* out) { *out = p[0] + p[1] + p[2]; }
// launch: sum<<<1, 1>>>([0.1, 0.7, -0.8], output(1))
// expect: out == [5e-8]
