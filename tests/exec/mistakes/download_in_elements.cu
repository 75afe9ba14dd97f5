// test says: was not copied back
// test says: multiply by `sizeof`
__global__ void ramp(float* out, int n) {
    if (threadIdx.x < n) out[threadIdx.x] = threadIdx.x;
}
int main() {
    float *host = new float[8](), *v;
    cudaMalloc(&v, 8 * sizeof(float));
    cudaMemset(v, 0, 8 * sizeof(float));
    ramp<<<1, 8>>>(v, 8);
    cudaMemcpy(host, v, 8, cudaMemcpyDeviceToHost); // here
    printf("%g\n", host[7]); // here
}
