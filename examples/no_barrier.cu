// Wrong on purpose: chapter 17's tiled transpose, without its barrier.

// launch: transpose_tiled<<<1, (32, 32)>>>(counting(1024), output(1024), 32, 32)

const int TILE = 32; // a block has TILE by TILE threads

extern "C" __global__ void transpose_tiled(const float* in, float* out,
                                           int rows, int columns) {
    __shared__ float tile[TILE][TILE];
    int x = threadIdx.x;
    int y = threadIdx.y;
    int left = blockIdx.x * TILE;
    int top = blockIdx.y * TILE;

    if (top + y < rows && left + x < columns) {
        tile[y][x] = in[(top + y) * columns + left + x];
    }
    if (left + y < columns && top + x < rows) {
        out[(left + y) * rows + top + x] = tile[x][y];
    }
}
