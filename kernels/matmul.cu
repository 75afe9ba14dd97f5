// Three ways to work out c = a * b. `a` has m rows of k elements, `b` has k rows of
// n, and `c` has m rows of n. matmul_fast.cu goes on from here.

// launch: matmul_naive<<<(8, 8), (16, 16)>>>(random(16384), random(16384), output(16384), 128, 128, 128)
// launch: matmul_coalesced<<<(8, 8), (16, 16)>>>(random(16384), random(16384), output(16384), 128, 128, 128)
// launch: matmul_tiled<<<(8, 8), (16, 16)>>>(random(16384), random(16384), output(16384), 128, 128, 128)

// ANCHOR: naive
extern "C" __global__ void matmul_naive(const float* a, const float* b, float* c,
                                        int m, int n, int k) {
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    int column = blockIdx.y * blockDim.y + threadIdx.y;
    if (row < m && column < n) {
        float sum = 0.0f;
        for (int i = 0; i < k; i++) {
            float from_a = a[row * k + i];
            float from_b = b[i * n + column];
            sum += from_a * from_b;
        }
        c[row * n + column] = sum;
    }
}
// ANCHOR_END: naive

extern "C" __global__ void matmul_coalesced(const float* a, const float* b,
                                            float* c, int m, int n, int k) {
    // ANCHOR: coalesced
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    int column = blockIdx.x * blockDim.x + threadIdx.x;
    // ANCHOR_END: coalesced
    if (row < m && column < n) {
        float sum = 0.0f;
        for (int i = 0; i < k; i++) {
            float from_a = a[row * k + i];
            float from_b = b[i * n + column];
            sum += from_a * from_b;
        }
        c[row * n + column] = sum;
    }
}

// ANCHOR: tiled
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
        __syncthreads(); // nobody needs them any more
    }
    if (row < m && column < n) {
        c[row * n + column] = sum;
    }
}
// ANCHOR_END: tiled
