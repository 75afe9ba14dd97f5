// Each thread starts at its own element and follows `hops` links.
extern "C" __global__ void follow(const int* next, int* out, int hops, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        int at = i;
        for (int hop = 0; hop < hops; hop++) {
            at = next[at];  // The next load needs this one's answer.
        }
        out[i] = at;
    }
}
