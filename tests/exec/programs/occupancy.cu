// It prints only what holds on any card.
#include <cstdio>
__global__ void reverse(int* v, int n) {
    extern __shared__ int copy[];
    for (int i = threadIdx.x; i < n; i += blockDim.x) copy[i] = v[i];
    __syncthreads();
    for (int i = threadIdx.x; i < n; i += blockDim.x) v[i] = copy[n - 1 - i];
}

int main() {
    int count, device, warp, blocks, threads, resident, n = 100, *v;
    size_t free, total;
    cudaDeviceProp properties;
    cudaGetDeviceCount(&count), cudaSetDevice(0), cudaGetDevice(&device);
    cudaGetDeviceProperties(&properties, device);
    cudaDeviceGetAttribute(&warp, cudaDevAttrWarpSize, device);
    cudaMemGetInfo(&free, &total);
    printf("%d %d %d %d %zu %d\n", warp, properties.maxThreadsPerBlock, properties.maxThreadsDim[2], properties.maxGridSize[1], properties.sharedMemPerBlock, free <= total);
    cudaOccupancyMaxPotentialBlockSize(&blocks, &threads, reverse, n * sizeof(int));
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, reverse, threads, n * sizeof(int));
    printf("%d\n", blocks == resident * properties.multiProcessorCount);
    cudaFuncSetCacheConfig(reverse, cudaFuncCachePreferShared);
    cudaMallocManaged(&v, n * sizeof(int));
    for (int i = 0; i < n; i++) v[i] = i;
    void* arguments[] = {&v, &n};
    cudaLaunchKernel((void*)reverse, dim3(1), dim3(threads), arguments, n * sizeof(int), nullptr);
    cudaDeviceSynchronize();
    printf("%d %d\n", v[0], v[99]);
}
