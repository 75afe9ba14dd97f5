// test says: 32 bytes do not fit the destination, which has 8 bytes
// test says: Each counts bytes
__global__ void ramp(float* out, int n) {
    if (threadIdx.x < n) out[threadIdx.x] = threadIdx.x;
}
int main() {
    float *host = (float*)malloc(8), *v;
    cudaMalloc(&v, 32);
    ramp<<<1, 8>>>(v, 8);
    if (cudaMemcpy(host, v, 32, cudaMemcpyDeviceToHost)) return 3; // here
}
