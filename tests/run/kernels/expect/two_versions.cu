// test error: wrong-value at out[i] = blockIdx.x == 2
// test says: 2 of 10 elements differ
// test says: those of the last block: 8 and 9
// test says: thread 0 of block 2 writes it here
__global__ void fast(int* out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = blockIdx.x == 2 ? 0 : i;
}
__global__ void simple(int* out, int n) { for (int i = 0; i < n; i++) out[i] = i; }
// launch: fast<<<3, 4>>>(mine = output(10), 10)
// launch: simple<<<1, 1>>>(right = output(10), 10)
// expect: mine == right
