// test says: out-of-bounds write
// test says: allocated here, with 64 bytes
// test says: multiply by `sizeof`
__global__ void ramp(float* out, int n) {
    if (threadIdx.x < n) out[threadIdx.x] = threadIdx.x;
}
int main() {
    float* out;
    cudaMalloc(&out, 64); // here
    ramp<<<1, 64>>>(out, 64);
    cudaDeviceSynchronize();
}
