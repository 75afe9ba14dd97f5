// test error: out-of-bounds at tile[y][x - 1]
// test says: uses index -1 in a dimension of 4 elements
// launch: left<<<1, (4, 4)>>>(counting(4, 4), zeros(4, 4))
__global__ void left(const float* in, float* out) {
    __shared__ float tile[4][4];
    int x = threadIdx.x, y = threadIdx.y;
    tile[y][x] = in[4 * y + x];
    __syncthreads();
    if (y > 0) out[4 * y + x] = tile[y][x - 1];
}
