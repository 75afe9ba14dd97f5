#include <iostream>
#include <math.h>
__managed__ int visits = 10;
__device__ __managed__ float scales[3] = {1, 2, 4};

struct List { int value; List* next; };

__global__ void saxpy(int n, const float* scale, float* x, float* y) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x) y[i] += scale[2] * x[i];
    atomicAdd(&visits, 1);
}
__global__ void double_all(List* list) { for (; list; list = list->next) list->value *= 2; }

int main() {
    int n = 5000;
    float *x, *y;
    cudaMallocManaged(&x, n * sizeof(float));
    cudaMallocManaged(&y, n * sizeof(float));
    for (int i = 0; i < n; i++) x[i] = i, y[i] = 2;
#if CUDART_VERSION >= 13000
    cudaMemPrefetchAsync(x, n * sizeof(float), cudaMemLocation{cudaMemLocationTypeDevice, 0}, 0);
#else
    cudaMemPrefetchAsync(x, n * sizeof(float), 0);
#endif
    scales[2] = 3;
    saxpy<<<4, 64>>>(n, scales, x, y);
    // The kernel only reads these, so the host may too.
    double expected = 0;
    for (int i = 0; i < n; i++) expected += 2 + 3 * x[i];
    cudaDeviceSynchronize();
    double sum = 0;
    for (int i = 0; i < n; i++) sum += y[i];
    std::cout << fabs(sum - expected) << " " << visits << std::endl;

    List* list = nullptr;
    for (int value = 1; value <= 3; value++) {
        List* first;
        cudaMallocManaged(&first, sizeof(List));
        *first = {value, list};
        list = first;
    }
    double_all<<<1, 1>>>(list);
    cudaStreamSynchronize(0);
    for (; list; list = list->next) std::cout << list->value << "\n";
}
