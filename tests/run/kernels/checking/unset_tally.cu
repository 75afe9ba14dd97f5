// test error: unwritten-read at tally[side] +=
// launch: count<<<1, 2>>>(random(8, 0..2), output(2))
__global__ void count(const int* tosses, int* heads) {
    int tally[2];
    for (int toss = 0; toss < 4; toss++) {
        for (int side = 0; side < 2; side++) tally[side] += tosses[4 * threadIdx.x + toss] == side;
    }
    heads[threadIdx.x] = tally[1];
}
