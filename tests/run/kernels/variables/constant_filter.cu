// test values: out = 4 8 12 16 20 24
// test values: out#2 = 6 9 12 15 18 21
// test values: out#3 = 13 16 19 22 25 28
// launch: filter<<<1, 6>>>(x = counting(8), output(6)) with weights = [1, 2, 1], offset = 0
// launch: filter<<<1, 6>>>(x, output(6)) with weights = 1, offset = 3
// launch: filter<<<1, 6>>>(x, output(6)) with offset = 10
__constant__ float weights[3];
__device__ int offset;

__global__ void filter(const float* in, float* out) {
    float sum = offset;
    for (int k = 0; k < 3; k++) sum += weights[k] * in[threadIdx.x + k];
    out[threadIdx.x] = sum;
}
