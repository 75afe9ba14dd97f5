// Counts the steps from each start to 1: halve if even, else triple and add 1.
extern "C" __global__ void collatz(const unsigned int* starts,
                                   unsigned int* steps, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;

    unsigned long long x = starts[i];  // on the way, x can outgrow 32 bits
    unsigned int count = 0;
    while (x > 1) {
        if (x % 2 == 0) {
            x = x / 2;
        } else {
            x = 3 * x + 1;
        }
        count++;
    }
    steps[i] = count;
}
