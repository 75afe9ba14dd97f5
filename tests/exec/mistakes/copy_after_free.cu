// test says: the source has been freed
int main() {
    float host[8], *v;
    cudaMalloc(&v, 32);
    cudaFree(v); // here
    cudaMemcpy(host, v, 32, cudaMemcpyDeviceToHost); // here
}
