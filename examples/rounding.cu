// launch: round_twice<<<1, 32>>>(x = random(32), y = random(32), twice = output(32))
// launch: round_once<<<1, 32>>>(x, y, once = output(32))
// expect: once == twice
extern "C" __global__ void round_twice(const float* x, const float* y, float* out) {
    int i = threadIdx.x;
    out[i] = __fmul_rn(2.7f, x[i]) + y[i];
}

extern "C" __global__ void round_once(const float* x, const float* y, float* out) {
    int i = threadIdx.x;
    out[i] = 2.7f * x[i] + y[i];
}
