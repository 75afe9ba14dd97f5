// test says: its own copy of `total`
__device__ int total;
__global__ void set() { total = 4; }
int main() {
    set<<<1, 1>>>();
    cudaDeviceSynchronize();
    printf("%d\n", total); // here
}
