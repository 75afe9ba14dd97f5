__global__ void ramp(float* out, int n) {
    int i = threadIdx.x;
    if (i < n) out[i] = i;
}

int main() {
    int n = 64;
    float* out;
    cudaMalloc(&out, n);
    ramp<<<1, n>>>(out, n);
    cudaDeviceSynchronize();
}
