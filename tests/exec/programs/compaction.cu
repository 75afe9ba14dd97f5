// Both buffers are copied back whole, but only their written elements are read.
#include <cstdio>
#include <vector>
__global__ void keep_odd(int* kept, int* count) { if (threadIdx.x % 2) kept[atomicAdd(count, 1)] = threadIdx.x; }
__global__ void interior(unsigned char* image) { image[(1 + threadIdx.y) * 8 + 1 + threadIdx.x] = 0xAB; }

int main() {
    int *kept, *count, n = 0, sum = 0;
    cudaMalloc(&kept, 64 * sizeof(int)), cudaMalloc(&count, sizeof n);
    cudaMemcpy(count, &n, sizeof n, cudaMemcpyHostToDevice);
    keep_odd<<<1, 64>>>(kept, count);
    std::vector<int> all(64);
    cudaMemcpy(all.data(), kept, 64 * sizeof(int), cudaMemcpyDeviceToHost);
    cudaMemcpy(&n, count, sizeof n, cudaMemcpyDeviceToHost);
    std::vector<int> copy = all;
    for (int i = 0; i < n; i++) sum += copy[i] + all[i];
    unsigned char *d_image, image[64];
    cudaMalloc(&d_image, 64);
    interior<<<1, dim3(6, 6)>>>(d_image);
    cudaMemcpy(image, d_image, 64, cudaMemcpyDeviceToHost);
    for (int i = 0; i < 64; i++) if (i < 8 || i >= 56 || i % 8 == 0 || i % 8 == 7) image[i] = 0xAB;
    for (int pixel : image) sum += pixel;
    printf("%d %d\n", n, sum);
}
