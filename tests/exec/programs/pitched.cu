#include <cstdio>
__global__ void mirror(const float* in, float* out, size_t pitch, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height) return;
    ((float*)((char*)out + y * pitch))[x] += ((const float*)((const char*)in + y * pitch))[width - 1 - x];
}

int main() {
    const int W = 5, H = 3;
    float image[H][W], *in, *out;
    for (int i = 0; i < W * H; i++) image[i / W][i % W] = i;
    size_t pitch;
    cudaMallocPitch(&in, &pitch, sizeof image[0], H);
    cudaMallocPitch(&out, &pitch, sizeof image[0], H);
    cudaMemcpy2D(in, pitch, image, sizeof image[0], sizeof image[0], H, cudaMemcpyHostToDevice);
    cudaMemset2D(out, pitch, 0, sizeof image[0], H);
    mirror<<<dim3(2, 1), dim3(4, 4)>>>(in, out, pitch, W, H);
    cudaMemcpy2D(image, sizeof image[0], out, pitch, sizeof image[0], H, cudaMemcpyDeviceToHost);
    printf("%zu %g %g\n", pitch, image[0][0], image[2][1]);
}
