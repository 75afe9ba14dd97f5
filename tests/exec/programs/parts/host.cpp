#include <cuda_runtime.h>

#include <numeric>
#include <vector>

#include "scale.cuh"
int sum_on_host(const int* v, int n) {
    std::vector<int> copy(n);
    cudaMemcpy(copy.data(), v, n * sizeof(int), cudaMemcpyDeviceToHost);
    return std::accumulate(copy.begin(), copy.end(), 0);
}
