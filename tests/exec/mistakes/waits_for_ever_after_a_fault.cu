// test says: null pointer
// test says: the program is stopped here
__global__ void ramp(float* out, int n) {
    if (threadIdx.x < n) out[threadIdx.x] = threadIdx.x;
}
int main() {
    int done = 0, *flag;
    cudaMalloc(&flag, 4);
    ramp<<<1, 1>>>(nullptr, 1); // here
    while (!done) cudaMemcpy(&done, flag, 4, cudaMemcpyDeviceToHost);
}
