// test says: through a host pointer
// test says: `cudaMalloc`
// test never says: clone_htod
__global__ void twice(float* v) {
    v[threadIdx.x] *= 2;
}
int main() {
    float* host = new float[8];
    twice<<<1, 8>>>(host); // here
    cudaDeviceSynchronize();
}
