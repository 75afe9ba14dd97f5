// Three more ways to work out c = a * b, each with 64 results to a thread. `a` has m
// rows of k elements, `b` has k rows of n, and `c` has m rows of n.

// launch: matmul_registers<<<(1, 1), 256>>>(random(16384), random(16384), output(16384), 128, 128, 128)
// launch: matmul_wide<<<(1, 1), 256>>>(random(16384), random(16384), output(16384), 128, 128, 128)
// launch: matmul_prefetch<<<(1, 1), 256>>>(random(16384), random(16384), output(16384), 128, 128, 128)

// ANCHOR: sizes
const int THREADS = 256; // in a block, arranged as a square of 16 by 16
const int TILE = 128;    // a block works out TILE by TILE results,
const int PATCH = 8;     // and a thread PATCH by PATCH of those
const int DEPTH = 16;    // how far along k one pair of tiles reaches

struct alignas(16) Tiles {
    float a[DEPTH][TILE + 4]; // transposed, so that a column of `a` is a row here
    float b[DEPTH][TILE];
};
// ANCHOR_END: sizes

// ANCHOR: matrix
struct Matrix {
    const float* data;
    int rows;
    int columns;
};

// Zero outside the matrix, which adds nothing to a sum.
__device__ float element(Matrix matrix, int row, int column) {
    bool is_inside = row < matrix.rows && column < matrix.columns;
    return is_inside ? matrix.data[row * matrix.columns + column] : 0.0f;
}
// ANCHOR_END: matrix

// ANCHOR: patch
// Where row `i` and column `j` of this thread's patch are in the block's tile.
// `y` and `x` are the thread's place in the square of 16 by 16 threads.
__device__ int patch_row(int i) {
    unsigned y = threadIdx.x / 64 * 4 + threadIdx.x % 32 / 8;
    return i / 4 * (TILE / 2) + y * 4 + i % 4;
}

__device__ int patch_column(int j) {
    unsigned x = threadIdx.x / 32 % 2 * 8 + threadIdx.x % 8;
    return j / 4 * (TILE / 2) + x * 4 + j % 4;
}
// ANCHOR_END: patch

// ANCHOR: multiply
__device__ void multiply(const Tiles& tiles, float sums[PATCH][PATCH]) {
#pragma unroll
    for (int depth = 0; depth < DEPTH; depth++) {
        float from_a[PATCH];
        float from_b[PATCH];
        for (int i = 0; i < PATCH; i++) {
            from_b[i] = tiles.b[depth][patch_column(i)];
            from_a[i] = tiles.a[depth][patch_row(i)];
        }
        for (int i = 0; i < PATCH; i++) {
            for (int step = 0; step < PATCH; step++) {
                int j = i % 2 == 1 ? step : PATCH - 1 - step; // in a zigzag
                sums[i][j] += from_a[i] * from_b[j];
            }
        }
    }
}
// ANCHOR_END: multiply

__device__ void store_patch(float sums[PATCH][PATCH], float* c, int m, int n) {
#pragma unroll
    for (int i = 0; i < PATCH; i++) {
#pragma unroll
        for (int j = 0; j < PATCH; j++) {
            int row = blockIdx.y * TILE + patch_row(i);
            int column = blockIdx.x * TILE + patch_column(j);
            if (row < m && column < n) {
                c[row * n + column] = sums[i][j];
            }
        }
    }
}

// The block's threads take the tiles' elements in turn.
__device__ void fill(Tiles& tiles, Matrix a, Matrix b, int start) {
    for (int first = 0; first < TILE * DEPTH; first += THREADS) {
        unsigned place = first + threadIdx.x;
        int row = place / DEPTH;
        int depth = place % DEPTH;
        tiles.a[depth][row] = element(a, blockIdx.y * TILE + row, start + depth);
    }
    for (int first = 0; first < TILE * DEPTH; first += THREADS) {
        unsigned place = first + threadIdx.x;
        int depth = place / TILE;
        int column = place % TILE;
        tiles.b[depth][column] = element(b, start + depth, blockIdx.x * TILE + column);
    }
}

// ANCHOR: registers
extern "C" __global__ void __launch_bounds__(THREADS, 2)
matmul_registers(const float* a, const float* b, float* c, int m, int n, int k) {
    __shared__ Tiles tiles;
    float sums[PATCH][PATCH] = {};
    for (int start = 0; start < k; start += DEPTH) {
        fill(tiles, Matrix{a, m, k}, Matrix{b, k, n}, start);
        __syncthreads();
        multiply(tiles, sums);
        __syncthreads();
    }
    store_patch(sums, c, m, n);
}
// ANCHOR_END: registers

// ANCHOR: four
// Four elements of a row. `column` must be a multiple of 4.
__device__ float4 four_elements(Matrix matrix, int row, int column) {
    bool is_aligned = matrix.columns % 4 == 0;
    if (is_aligned && row < matrix.rows && column < matrix.columns) {
        return *(const float4*)&matrix.data[row * matrix.columns + column];
    }
    return make_float4(element(matrix, row, column),
                       element(matrix, row, column + 1),
                       element(matrix, row, column + 2),
                       element(matrix, row, column + 3));
}
// ANCHOR_END: four

// One thread's part of a pair of tiles, on its way from global memory to shared.
const int FOURS = TILE * DEPTH / 4 / THREADS;
struct Share {
    float4 a[FOURS];
    float4 b[FOURS];
};

__device__ Share fetch(Matrix a, Matrix b, int start) {
    Share share;
    for (int i = 0; i < FOURS; i++) {
        unsigned place = 4 * (i * THREADS + threadIdx.x);
        int row = blockIdx.y * TILE + place / DEPTH;
        int column = blockIdx.x * TILE + place % TILE;
        share.a[i] = four_elements(a, row, start + place % DEPTH);
        share.b[i] = four_elements(b, start + place / TILE, column);
    }
    return share;
}

__device__ void put(Tiles& tiles, const Share& share) {
    for (int i = 0; i < FOURS; i++) {
        unsigned place = 4 * (i * THREADS + threadIdx.x);
        int row = place / DEPTH;
        int depth = place % DEPTH;
        tiles.a[depth][row] = share.a[i].x;
        tiles.a[depth + 1][row] = share.a[i].y;
        tiles.a[depth + 2][row] = share.a[i].z;
        tiles.a[depth + 3][row] = share.a[i].w;
        *(float4*)&tiles.b[place / TILE][place % TILE] = share.b[i];
    }
}

__device__ void store_patch_wide(float sums[PATCH][PATCH], float* c, int m, int n) {
    if (n % 4 != 0) {
        store_patch(sums, c, m, n);
        return;
    }
#pragma unroll
    for (int i = 0; i < PATCH; i++) {
#pragma unroll
        for (int j = 0; j < PATCH; j += 4) {
            int row = blockIdx.y * TILE + patch_row(i);
            int column = blockIdx.x * TILE + patch_column(j);
            float* sum = &sums[i][j];
            if (row < m && column < n) {
                float4 four = make_float4(sum[0], sum[1], sum[2], sum[3]);
                *(float4*)&c[row * n + column] = four;
            }
        }
    }
}

extern "C" __global__ void __launch_bounds__(THREADS, 2)
matmul_wide(const float* a, const float* b, float* c, int m, int n, int k) {
    __shared__ Tiles tiles;
    float sums[PATCH][PATCH] = {};
    // ANCHOR: wide
    for (int start = 0; start < k; start += DEPTH) {
        Share share = fetch(Matrix{a, m, k}, Matrix{b, k, n}, start);
        put(tiles, share);
        __syncthreads();
        multiply(tiles, sums);
        __syncthreads();
    }
    store_patch_wide(sums, c, m, n);
    // ANCHOR_END: wide
}

// ANCHOR: prefetch
extern "C" __global__ void __launch_bounds__(THREADS, 2)
matmul_prefetch(const float* a, const float* b, float* c, int m, int n, int k) {
    __shared__ Tiles tiles[2];
    float sums[PATCH][PATCH] = {};
    int current = 0;
    put(tiles[current], fetch(Matrix{a, m, k}, Matrix{b, k, n}, 0));
    __syncthreads();
    for (int start = DEPTH; start < k; start += DEPTH) {
        Share next = fetch(Matrix{a, m, k}, Matrix{b, k, n}, start);
        multiply(tiles[current], sums); // while the loads are in flight
        current = 1 - current;
        put(tiles[current], next);
        __syncthreads();
    }
    multiply(tiles[current], sums);
    store_patch_wide(sums, c, m, n);
}
// ANCHOR_END: prefetch
