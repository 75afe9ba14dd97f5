// test says: `atomicAdd
// test never says: fails with
__global__ void count(int* total) {
    int old = *total; // here
    *total = old + 1; // here
}
int main() {
    int* total;
    cudaMalloc(&total, 4), cudaMemset(total, 0, 4);
    count<<<2, 32>>>(total); // here
    // A GPU does not notice a data race, so the program goes on.
    if (cudaDeviceSynchronize() != cudaSuccess) fprintf(stderr, "it fails with an error\n");
}
