// `register` is no longer C++, but older kernels have it.
// launch: running_sum<<<1, 4>>>(output(4))
// test values: out = 0 1 3 6
__global__ void running_sum(float* out) {
    register float sum = 0;
    for (register int k = 0; k <= threadIdx.x; k++) sum += k;
    out[threadIdx.x] = sum;
}
