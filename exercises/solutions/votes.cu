extern "C" __global__ void count_votes(const int* votes, int* most, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        int counts[4] = {};
        for (int voter = 0; voter < 16; voter++) {
            int vote = votes[voter * n + i];
            for (int choice = 0; choice < 4; choice++) {
                counts[choice] += vote == choice ? 1 : 0;
            }
        }
        most[i] = max(max(counts[0], counts[1]), max(counts[2], counts[3]));
    }
}
