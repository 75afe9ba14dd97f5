// The first launch reads uninitialised memory, and its result is overwritten.
#include <cstdio>
__global__ void square(const float* x, float* y) { y[threadIdx.x] = x[threadIdx.x] * x[threadIdx.x]; }

int main() {
    float host[4] = {1, 2, 3, 4}, *x, *y;
    cudaMalloc(&x, sizeof host), cudaMalloc(&y, sizeof host);
    square<<<1, 4>>>(x, y);
    cudaMemcpy(x, host, sizeof host, cudaMemcpyHostToDevice);
    square<<<1, 4>>>(x, y);
    cudaMemcpy(host, y, sizeof host, cudaMemcpyDeviceToHost);
    printf("%g\n", host[3]);
}
