// Two jobs that each take more than one launch.

// ANCHOR: heat
// One step of time along a rod. Each point moves towards its neighbours' heat.
extern "C" __global__ void heat(const float* now, float* next, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        float left = now[max(i - 1, 0)];
        float right = now[min(i + 1, n - 1)];
        next[i] = 0.5f * now[i] + 0.25f * (left + right);
    }
}
// ANCHOR_END: heat

// These must equal the constants in examples/two_chains/nearest.rs.
constexpr int DIMENSIONS = 32;
constexpr int KEPT = 8;

// The squared distance from each query to each point. Row d of `points` holds every
// point's coordinate d, and row q of `out` is for query q, which is blockIdx.y.
extern "C" __global__ void distances(const float* points, const float* queries,
                                     float* out, int n) {
    size_t i = blockIdx.x * blockDim.x + threadIdx.x;
    size_t query = blockIdx.y;
    if (i < n) {
        float sum = 0.0f;
        for (size_t d = 0; d < DIMENSIONS; d++) {
            float difference = points[d * n + i] - queries[query * DIMENSIONS + d];
            sum += difference * difference;
        }
        out[query * n + i] = sum;
    }
}

// Keeps the smallest few of each row, in rising order. A block is one warp, and
// takes one row. Each lane first finds the smallest few of its own share.
extern "C" __global__ void smallest(const float* rows, float* out, int n) {
    const float* row = rows + (size_t)blockIdx.x * n;
    float best[KEPT];
    for (int k = 0; k < KEPT; k++) {
        best[k] = INFINITY;
    }
    for (size_t i = threadIdx.x; i < n; i += 32) {
        float carried = row[i];
        for (int k = 0; k < KEPT; k++) {
            float smaller = fminf(best[k], carried);
            carried = fmaxf(best[k], carried);
            best[k] = smaller;
        }
    }

    for (int place = 0; place < KEPT; place++) {
        float least = best[0];
        for (int half = 16; half > 0; half /= 2) {
            least = fminf(least, __shfl_xor_sync(0xffffffff, least, half));
        }
        // The first lane that holds it hands it in, and moves up its others.
        unsigned holders = __ballot_sync(0xffffffff, best[0] == least);
        if (threadIdx.x == __ffs(holders) - 1) {
            out[blockIdx.x * KEPT + place] = least;
            for (int k = 0; k < KEPT - 1; k++) {
                best[k] = best[k + 1];
            }
            best[KEPT - 1] = INFINITY;
        }
    }
}
