// test says: the host writes pinned memory before it has waited for a copy
int main() {
    float *host, *v;
    cudaMallocHost(&host, 32), cudaMalloc(&v, 32);
    cudaMemcpyAsync(v, host, 32, cudaMemcpyHostToDevice); // here
    memset(host, 0, 32); // here
}
