// launch: k<<<3, 1>>>(zeros(3), zeros(1))
// test error: race at *total =
// test says: a barrier cannot synchronise two blocks
__global__ void k(volatile int* parts, int* total) {
    parts[blockIdx.x] = blockIdx.x + 1;
    if (blockIdx.x == 2) *total = parts[0] + parts[1] + parts[2];
}
