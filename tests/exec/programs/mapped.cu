// Kernels use the host's memory directly, and the host polls a flag.
#include <cstdio>
#include <vector>
__global__ void produce(int* pinned, int* registered, volatile int* is_done) {
    pinned[0] = registered[1] + 1;
    registered[2] = 9;
    __threadfence_system();
    *is_done = 1;
}

int main() {
    cudaSetDeviceFlags(cudaDeviceMapHost);
    int *pinned, *d_pinned, *d_registered;
    std::vector<int> plain(4096, 41);
    cudaHostAlloc(&pinned, 2 * sizeof(int), cudaHostAllocMapped);
    cudaHostRegister(plain.data(), plain.size() * sizeof(int), cudaHostRegisterMapped);
    cudaHostGetDevicePointer(&d_pinned, pinned, 0);
    cudaHostGetDevicePointer(&d_registered, plain.data(), 0);
    pinned[1] = 0;
    produce<<<1, 1>>>(d_pinned, d_registered, d_pinned + 1);
    while (!*(volatile int*)&pinned[1]) {}
    printf("%d %d\n", pinned[0], plain[2]);
    cudaDeviceSynchronize();
    cudaPointerAttributes attributes;
    cudaPointerGetAttributes(&attributes, plain.data());
    printf("%d\n", attributes.type == cudaMemoryTypeHost);
    cudaHostUnregister(plain.data());
}
