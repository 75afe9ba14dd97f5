// launch: look_up<<<1, 4>>>(output(4))
// test exit: 1
// test says: `table` takes 80000 bytes of constant memory; the limit is 65536
__constant__ float table[20000];

__global__ void look_up(float* out) {
    out[threadIdx.x] = table[threadIdx.x];
}
