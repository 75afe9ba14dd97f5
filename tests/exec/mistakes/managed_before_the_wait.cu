// test says: the host reads managed memory before it has waited for kernel `ramp`
__global__ void ramp(float* out, int n) {
    if (threadIdx.x < n) out[threadIdx.x] = threadIdx.x;
}
int main() {
    float* v;
    cudaMallocManaged(&v, 32);
    ramp<<<1, 8>>>(v, 8); // here
    printf("%g\n", v[7]); // here
    cudaDeviceSynchronize();
}
