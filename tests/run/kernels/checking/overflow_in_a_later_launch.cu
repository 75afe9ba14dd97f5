// test error: integer-overflow at total +=
// test says: Line 4
// launch: fill<<<4096, 256>>>(big = output(1 << 20))
// launch: add_up<<<1, 1>>>(big, output(1))
__global__ void fill(int* out) {
    int value = 0;
    for (int j = 0; j < 20; j++) value += 50000000 + j;
    out[blockIdx.x * blockDim.x + threadIdx.x] = value;
}

__global__ void add_up(const int* in, int* out) {
    int total = 0;
    for (int j = 1; j <= 3; j++) total += in[(1 << 20) - j];
    *out = total;
}
