// Five ways to transpose a matrix. `in` has `rows` rows of `columns` elements, and
// `out` has `columns` rows of `rows`.

// launch: transpose_naive<<<(8, 8), (32, 32)>>>(counting(65536), output(65536), 256, 256)
// launch: transpose_tiled<<<(8, 8), (32, 32)>>>(counting(65536), output(65536), 256, 256)
// launch: transpose_padded<<<(8, 8), (32, 32)>>>(counting(65536), output(65536), 256, 256)
// launch: transpose_coarse<<<(4, 4), (64, 8)>>>(counting(65536), output(65536), 256, 256)
// launch: transpose_downwards<<<(4, 4), (64, 8)>>>(counting(65536), output(65536), 256, 256)

// ANCHOR: naive
extern "C" __global__ void transpose_naive(const float* in, float* out,
                                           int rows, int columns) {
    int column = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row < rows && column < columns) {
        out[column * rows + row] = in[row * columns + column];
    }
}
// ANCHOR_END: naive

// ANCHOR: tiled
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
    __syncthreads();
    if (left + y < columns && top + x < rows) {
        out[(left + y) * rows + top + x] = tile[x][y];
    }
}
// ANCHOR_END: tiled

extern "C" __global__ void transpose_padded(const float* in, float* out,
                                            int rows, int columns) {
    // ANCHOR: padded
    __shared__ float tile[TILE][TILE + 1];
    // ANCHOR_END: padded
    int x = threadIdx.x;
    int y = threadIdx.y;
    int left = blockIdx.x * TILE;
    int top = blockIdx.y * TILE;

    if (top + y < rows && left + x < columns) {
        tile[y][x] = in[(top + y) * columns + left + x];
    }
    __syncthreads();
    if (left + y < columns && top + x < rows) {
        out[(left + y) * rows + top + x] = tile[x][y];
    }
}

// ANCHOR: coarse
const int BIG_TILE = 64;
const int BAND = 8; // a block has BIG_TILE by BAND threads

__device__ void transpose_big_tile(const float* in, float* out, int rows,
                                   int columns, int left, int top) {
    __shared__ float tile[BIG_TILE][BIG_TILE + 1];
    int x = threadIdx.x;

    for (int band = 0; band < BIG_TILE; band += BAND) {
        int y = band + threadIdx.y;
        if (top + y < rows && left + x < columns) {
            tile[y][x] = in[(top + y) * columns + left + x];
        }
    }
    __syncthreads();
    for (int band = 0; band < BIG_TILE; band += BAND) {
        int y = band + threadIdx.y;
        if (left + y < columns && top + x < rows) {
            out[(left + y) * rows + top + x] = tile[x][y];
        }
    }
}

extern "C" __global__ void transpose_coarse(const float* in, float* out,
                                            int rows, int columns) {
    int left = blockIdx.x * BIG_TILE;
    int top = blockIdx.y * BIG_TILE;
    transpose_big_tile(in, out, rows, columns, left, top);
}
// ANCHOR_END: coarse

// ANCHOR: downwards
extern "C" __global__ void transpose_downwards(const float* in, float* out,
                                               int rows, int columns) {
    int left = blockIdx.y * BIG_TILE;
    int top = blockIdx.x * BIG_TILE;
    transpose_big_tile(in, out, rows, columns, left, top);
}
// ANCHOR_END: downwards
