// test says: wrong direction
// test says: the direction is `cudaMemcpyDeviceToHost`
__global__ void ramp(float* out, int n) {
    if (threadIdx.x < n) out[threadIdx.x] = threadIdx.x;
}
int main() {
    float host[8], *v;
    cudaMalloc(&v, 32);
    ramp<<<1, 8>>>(v, 8);
    cudaError_t unused = cudaMemcpy(host, v, 32, cudaMemcpyHostToDevice); // here
}
