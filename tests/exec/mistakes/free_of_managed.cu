// test says: use `cudaFree`
int main() {
    int* v;
    cudaMallocManaged(&v, 4); // here
    free(v); // here
}
