// test says: read of uninitialised memory in kernel `square`
__global__ void square(const float* x, float* y) {
    y[threadIdx.x] = x[threadIdx.x] * x[threadIdx.x]; // here
}
int main() {
    float host[4], *x, *y, *z;
    cudaMalloc(&x, sizeof host), cudaMalloc(&y, sizeof host), cudaMalloc(&z, sizeof host);
    square<<<1, 4>>>(x, y); // here
    square<<<1, 4>>>(y, z);
    cudaMemcpy(x, z, sizeof host, cudaMemcpyDeviceToDevice);
    cudaMemcpy(host, x, sizeof host, cudaMemcpyDeviceToHost);
}
