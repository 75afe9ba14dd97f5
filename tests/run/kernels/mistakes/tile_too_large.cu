// launch: flip<<<1, 4>>>(output(4))
// test exit: 1
// test says: `flip` declares 65552 bytes of shared memory; the limit is 49152
// test says: `tile` takes 65536 of them
// test never says: PTX
__global__ void flip(float* out) {
    __shared__ float edge[4];
    __shared__ float tile[128][128];
    edge[threadIdx.x] = 1;
    tile[threadIdx.x][0] = 2;
    __syncthreads();
    out[threadIdx.x] = tile[3 - threadIdx.x][0] + edge[3 - threadIdx.x];
}
