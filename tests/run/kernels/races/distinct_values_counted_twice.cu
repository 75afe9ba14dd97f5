// launch: k<<<2, 64>>>(random(128, 0..10), zeros(10), zeros(1))
// test error: race
// test says: `atomicCAS`
__global__ void k(const int* in, int* is_seen, int* distinct) {
    int value = in[blockIdx.x * blockDim.x + threadIdx.x];
    if (!is_seen[value]) {
        is_seen[value] = 1;
        atomicAdd(distinct, 1);
    }
}
