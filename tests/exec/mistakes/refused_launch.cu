// test says: the launch of kernel `ramp` is refused
// test says: this one has 1200
// test never says: never written
__global__ void ramp(float* out, int n) {
    if (threadIdx.x < n) out[threadIdx.x] = threadIdx.x;
}
int main() {
    float host[8], *v;
    cudaMalloc(&v, 32);
    ramp<<<1, 1200>>>(v, 8); // here
    if (cudaDeviceSynchronize() != cudaSuccess) return 3;
    cudaMemcpy(host, v, 32, cudaMemcpyDeviceToHost);
    printf("%g\n", host[0]);
}
