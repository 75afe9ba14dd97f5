// launch: bounds<<<1, 1>>>([7, -2, 4], output(2))
// test values: out = -2 7
__global__ void bounds(const int* in, int* out) {
    int least = INFINITY, most = -INFINITY;
    for (int i = 0; i < 3; i++) {
        least = min(least, in[i]);
        most = max(most, in[i]);
    }
    out[0] = least;
    out[1] = most;
}
