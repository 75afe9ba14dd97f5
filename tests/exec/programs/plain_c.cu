#include <stdio.h>
#include <stdlib.h>
#define N 1003
#define CHECK(call) do { cudaError_t e = (call); if (e != cudaSuccess) { printf("%s\n", cudaGetErrorString(e)); exit(1); } } while (0)

__global__ void add(const float *a, const float *b, float *c, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) c[i] = a[i] + b[i];
}

int main(void) {
    size_t bytes = N * sizeof(float);
    float *a = (float *)malloc(bytes), *b = (float *)calloc(N, sizeof(float)), c[N], *d_a, *d_b, *d_c;
    for (int i = 0; i < N; i++) a[i] = i * 0.5f, b[i] += i % 7;
    CHECK(cudaMalloc((void **)&d_a, bytes));
    CHECK(cudaMalloc((void **)&d_b, bytes));
    CHECK(cudaMalloc((void **)&d_c, bytes));
    CHECK(cudaMemcpy(d_a, a, bytes, cudaMemcpyHostToDevice));
    CHECK(cudaMemcpy(d_b, b, bytes, cudaMemcpyDefault));
    add<<<(N + 255) / 256, 256>>>(d_a, d_b, d_c, N);
    CHECK(cudaGetLastError());
    CHECK(cudaMemcpy(d_a, d_c, bytes, cudaMemcpyDeviceToDevice));
    CHECK(cudaMemcpy(c, d_a, bytes, cudaMemcpyDeviceToHost));
    printf("%g %g %g\n", c[0], c[500], c[N - 1]);
    cudaFree(d_a), cudaFree(d_b), cudaFree(d_c), cudaFree(0);
    free(a), free(b);
    return 7;
}
