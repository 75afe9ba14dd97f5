// test says: 64 bytes do not fit the destination, which has 32 bytes
// test says: never reads this error
// test never says: uninitialised
__global__ void twice(float* v) {
    v[threadIdx.x] *= 2;
}
int main() {
    float host[16] = {}, *v;
    cudaMalloc(&v, 32); // here
    cudaMemcpy(v, host, 64, cudaMemcpyHostToDevice); // here
    twice<<<1, 8>>>(v);
    cudaDeviceSynchronize();
}
