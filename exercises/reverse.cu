// Finish: copy the n elements of `in` to `out` in reverse, so 5 6 7 gives 7 6 5.
// The launch has at least n threads, in blocks of any size.
extern "C" __global__ void reverse(const float* in, float* out, int n) {
    // Your code goes here.
}
