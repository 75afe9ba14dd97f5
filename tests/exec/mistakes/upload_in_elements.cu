// test says: this fills 8 of its 32 bytes
// test says: multiply by `sizeof`
__global__ void twice(float* v) {
    v[threadIdx.x] *= 2;
}
int main() {
    float host[8] = {}, *v;
    cudaMalloc(&v, sizeof host);
    cudaMemcpy(v, host, 8, cudaMemcpyHostToDevice); // here
    twice<<<1, 8>>>(v);
    cudaMemcpy(host, v, sizeof host, cudaMemcpyDeviceToHost);
    printf("%g\n", host[7]);
}
