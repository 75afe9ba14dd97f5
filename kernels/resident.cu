// Savings accounts, updated in place: a step at a time, or all at once.

// ANCHOR: one_step
extern "C" __global__ void one_step(float* balance, const float* deposit,
                                    int n, float rate) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        balance[i] = fmaf(balance[i], rate, deposit[i]);
    }
}
// ANCHOR_END: one_step

// ANCHOR: many_steps
extern "C" __global__ void many_steps(float* balance, const float* deposit,
                                      int n, float rate, int steps) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        float mine = balance[i];
        float paid_in = deposit[i];
        #pragma unroll 16
        for (int step = 0; step < steps; step++) {
            mine = fmaf(mine, rate, paid_in);
        }
        balance[i] = mine;
    }
}
// ANCHOR_END: many_steps
