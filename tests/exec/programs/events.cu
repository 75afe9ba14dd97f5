#include <chrono>
#include <cstdio>
#include <cuda_profiler_api.h>
__global__ void fill(int* v) { v[threadIdx.x] = threadIdx.x; }
__global__ void total(const int* v, int* sum) { atomicAdd(sum, v[threadIdx.x]); }

int main() {
    int *v, *sum, result;
    cudaMalloc(&v, 64 * sizeof(int));
    cudaMalloc(&sum, sizeof(int));
    cudaStream_t first, second;
    cudaStreamCreate(&first), cudaStreamCreate(&second);
    cudaEvent_t start, stop, filled;
    cudaEventCreate(&start), cudaEventCreate(&stop), cudaEventCreateWithFlags(&filled, cudaEventDisableTiming);
    auto before = std::chrono::steady_clock::now();
    cudaProfilerStart();
    cudaEventRecord(start);
    fill<<<1, 64, 0, first>>>(v);
    cudaEventRecord(filled, first);
    cudaMemsetAsync(sum, 0, sizeof(int), second);
    cudaStreamWaitEvent(second, filled, 0);
    total<<<1, 64, 0, second>>>(v, sum);
    cudaEventRecord(stop);
    cudaEventSynchronize(stop);
    cudaProfilerStop();
    float ms = -1;
    cudaEventElapsedTime(&ms, start, stop);
    cudaMemcpy(&result, sum, sizeof result, cudaMemcpyDeviceToHost);
    printf("%d %d %d\n", result, ms >= 0, std::chrono::steady_clock::now() > before);
}
