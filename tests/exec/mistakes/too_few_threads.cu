// test says: elements 8 to 9 of `out` were never written
__global__ void ramp(float* out, int n) {
    if (threadIdx.x < n) out[threadIdx.x] = threadIdx.x;
}
int main() {
    float host[10], *v, sum = 0;
    cudaMalloc(&v, sizeof host);
    ramp<<<1, 8>>>(v, 10);
    cudaMemcpy(host, v, sizeof host, cudaMemcpyDeviceToHost); // here
    for (int i = 0; i < 10; i++) sum += host[i]; // here
}
