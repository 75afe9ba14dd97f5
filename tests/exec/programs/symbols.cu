#include <stdio.h>
struct Settings { char tag; double gain; };
__constant__ float mask[3];
__constant__ Settings settings;
__constant__ const int primes[] = {2, 3, 5};
static __device__ unsigned counter = 5;
namespace results { __device__ float smooth[6]; }

__global__ void convolve(const float* in) {
    int i = threadIdx.x;
    float sum = 0;
    for (int k = 0; k < 3; k++) sum += mask[k] * in[i + k];
    results::smooth[i] = sum * settings.gain + primes[i % 3];
    atomicInc(&counter, 100);
}

int main() {
    float weights[] = {0.25f, 0.5f}, last = 0.25f, in[8] = {0, 4, 8, 0, 0, 16, 0, 4}, out[6], *d_in, *address;
    Settings mine = {'a', 2};
    cudaMemcpyToSymbol(mask, weights, sizeof weights);
    cudaMemcpyToSymbol(mask, &last, sizeof last, sizeof weights);
    cudaMemcpyToSymbolAsync(settings, &mine, sizeof mine, 0, cudaMemcpyHostToDevice, 0);
    cudaMalloc(&d_in, sizeof in);
    cudaMemcpy(d_in, in, sizeof in, cudaMemcpyHostToDevice);
    convolve<<<1, 6>>>(d_in);
    unsigned count;
    size_t bytes;
    cudaMemcpyFromSymbol(&count, counter, sizeof count);
    cudaGetSymbolSize(&bytes, results::smooth);
    cudaGetSymbolAddress((void**)&address, results::smooth);
    cudaMemcpy(out, address, bytes, cudaMemcpyDeviceToHost);
    for (float value : out) printf("%g ", value);
    printf("%u\n", count);
}
