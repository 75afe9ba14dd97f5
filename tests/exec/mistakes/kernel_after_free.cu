// test says: freed memory
// test says: it is freed here
__global__ void ramp(float* out, int n) {
    if (threadIdx.x < n) out[threadIdx.x] = threadIdx.x;
}
int main() {
    float* v;
    cudaMallocManaged(&v, 32);
    cudaFree(v); // here
    ramp<<<1, 8>>>(v, 8); // here
}
