// Finish: `a`, `b` and `out` hold one float each. Write the sum to `out`.
// The launch is one block of one thread.
extern "C" __global__ void one_sum(const float* a, const float* b, float* out) {
    // Your code goes here.
}
