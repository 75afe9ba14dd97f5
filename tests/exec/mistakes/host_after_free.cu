// test says: the host reads memory that has been freed
int main() {
    int* v;
    cudaMallocHost(&v, 32);
    cudaFreeHost(v); // here
    return v[0]; // here
}
