// test says: kernel `spin` would run for about
// test says: this launch has 1,024,000,000 threads
// test exit: 2
__global__ void spin(float* v) {
    float x = threadIdx.x;
    for (int i = 0; i < 300; i++) x = x * x + 0.5f;
    if (x == 3) *v = x;
}
int main() {
    spin<<<1000000, 1024>>>(nullptr); // here
    cudaDeviceSynchronize();
}
