// Repair: `in` holds n points as x y z x y z ..., and `out` gets each number times
// `factor`. The answer is right, but each access by a warp touches three times
// as many sectors as it needs. Give neighbouring threads neighbouring floats.
// The launch has one thread for each point, rounded up to whole blocks. The block
// size is a multiple of 32.
// Limit: one access by a warp may touch at most 3 sectors more than it needs.
extern "C" __global__ void scale_points(float factor, const float* in, float* out,
                                        int n) {
    int point = blockIdx.x * blockDim.x + threadIdx.x;
    if (point < n) {
        out[3 * point] = factor * in[3 * point];
        out[3 * point + 1] = factor * in[3 * point + 1];
        out[3 * point + 2] = factor * in[3 * point + 2];
    }
}
