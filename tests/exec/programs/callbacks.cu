#include <stdio.h>
__global__ void square(int* v) { v[threadIdx.x] *= v[threadIdx.x]; }
void CUDART_CB show(cudaStream_t, cudaError_t status, void* v) { printf("%s %d\n", cudaGetErrorName(status), ((int*)v)[3]); }
void CUDART_CB bump(void* v) { ((int*)v)[3]++; }

int main() {
    int *host, *device;
    cudaHostAlloc(&host, 16, cudaHostAllocDefault);
    cudaMalloc(&device, 16);
    for (int i = 0; i < 4; i++) host[i] = i;
    cudaStream_t stream;
    cudaStreamCreate(&stream);
    for (int round = 0; round < 2; round++) {
        cudaMemcpyAsync(device, host, 16, cudaMemcpyHostToDevice, stream);
        square<<<1, 4, 0, stream>>>(device);
        cudaMemcpyAsync(host, device, 16, cudaMemcpyDeviceToHost, stream);
        cudaStreamAddCallback(stream, show, host, 0);
        cudaLaunchHostFunc(stream, bump, host);
    }
    cudaStreamSynchronize(stream);
    printf("%d\n", host[3]);
}
