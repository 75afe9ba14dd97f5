// Repair: there are n polls of 16 voters, who each choose 0, 1, 2 or 3. Voter v of
// poll i chose votes[v * n + i]. Set most[i] to the number of votes for the winner.
// The answer is right, but `counts` is in local memory. Use none.
// The launch has just enough blocks of 256 threads for n polls.
extern "C" __global__ void count_votes(const int* votes, int* most, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        int counts[4] = {};
        for (int voter = 0; voter < 16; voter++) {
            int vote = votes[voter * n + i];
            counts[vote] += 1;
        }
        most[i] = max(max(counts[0], counts[1]), max(counts[2], counts[3]));
    }
}
