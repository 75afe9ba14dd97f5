// Repair: c = a * b, where `a` has m rows of k floats, `b` has k rows of n, and `c`
// has m rows of n. Keep the tiles.
// Blocks are 16 x 16, and the grid has just enough of them to cover `c`.
// Limit: on average, each byte of the input is fetched at most 10 times.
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
    }
    if (row < m && column < n) {
        c[row * n + column] = sum;
    }
}
