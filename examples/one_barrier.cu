// Wrong on purpose: chapter 18's tiled product, without its second barrier.

// launch: matmul_tiled<<<1, (16, 16)>>>(random(512), random(512), output(256), 16, 16, 32)

const int TILE = 16; // a block has TILE by TILE threads

extern "C" __global__ void matmul_tiled(const float* a, const float* b, float* c,
                                        int m, int n, int k) {
    __shared__ float tile_a[TILE][TILE];
    __shared__ float tile_b[TILE][TILE];
    int x = threadIdx.x;
    int y = threadIdx.y;
    int row = blockIdx.y * TILE + y;
    int column = blockIdx.x * TILE + x;

    float sum = 0.0f;
    for (int start = 0; start < k; start += TILE) {
        bool is_in_a = row < m && start + x < k;
        bool is_in_b = start + y < k && column < n;
        tile_a[y][x] = is_in_a ? a[row * k + start + x] : 0.0f;
        tile_b[y][x] = is_in_b ? b[(start + y) * n + column] : 0.0f;
        __syncthreads(); // the tiles are full
        for (int i = 0; i < TILE; i++) {
            sum += tile_a[y][i] * tile_b[i][x];
        }
    }
    if (row < m && column < n) {
        c[row * n + column] = sum;
    }
}
