// test says: uninitialised
__global__ void sum(float* v) {
    float total;
    for (int i = 0; i < 4; i++) total += i;
    *v = total; // here
}
int main() {
    float* v;
    cudaMalloc(&v, 4);
    sum<<<1, 1>>>(v); // here
    cudaDeviceSynchronize();
}
