// test says: The checking build stopped early: after
// test sum: out = 1048576
// launch: ones<<<4096, 256>>>(output(1 << 20))
__device__ int same(int x) { return x; }

__global__ void ones(int* out) {
    int value = 1;
    for (int j = 0; j < 50; j++) value = same(value);
    out[blockIdx.x * blockDim.x + threadIdx.x] = value;
}
