const int TILE = 16;

extern "C" __global__ void product(const float* a, const float* b, float* c,
                                   int m, int n, int k) {
    __shared__ float tile_a[TILE][TILE];
    __shared__ float tile_b[TILE][TILE];
    int x = threadIdx.x;
    int y = threadIdx.y;
    int row = blockIdx.y * TILE + y;
    int column = blockIdx.x * TILE + x;

    float sum = 0.0f;
    for (int start = 0; start < k; start += TILE) {
        tile_a[y][x] = 0.0f;
        tile_b[y][x] = 0.0f;
        if (row < m && start + x < k) {
            tile_a[y][x] = a[row * k + start + x];
        }
        if (start + y < k && column < n) {
            tile_b[y][x] = b[(start + y) * n + column];
        }
        __syncthreads();
        for (int i = 0; i < TILE; i++) {
            sum += tile_a[y][i] * tile_b[i][x];
        }
        __syncthreads(); // before anyone refills the tiles
    }
    if (row < m && column < n) {
        c[row * n + column] = sum;
    }
}
