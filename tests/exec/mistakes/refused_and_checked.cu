// test says: note: the launch of kernel `ramp` is refused
// test never says: error:
// test exit: 3
__global__ void ramp(float* out, int n) {
    if (threadIdx.x < n) out[threadIdx.x] = threadIdx.x;
}
int main() {
    ramp<<<0, 8>>>(nullptr, 8); // here
    if (cudaGetLastError() != cudaSuccess) return 3;
}
