// ANCHOR: chase
// Each load gives the index for the next, so a thread must wait for every one.
extern "C" __global__ void chase(const unsigned* next, unsigned* places,
                                 int steps) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned place = places[i];
    for (int step = 0; step < steps; step++) {
        place = next[place];
    }
    places[i] = place;
}
// ANCHOR_END: chase

// The threads read consecutive groups of four numbers, and start again at the
// end of the array. No load depends on another, so many can be in flight.
__device__ void read_groups(const uint4* groups, unsigned len, int reads,
                            unsigned* sums, bool skip_l1) {
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned stride = gridDim.x * blockDim.x % len;
    unsigned place = i % len;
    unsigned sum = 0;
    for (int read = 0; read < reads; read++) {
        uint4 group = skip_l1 ? __ldcg(&groups[place]) : groups[place];
        sum += group.x + group.y + group.z + group.w;
        place += stride;
        if (place >= len) {
            place -= len;
        }
    }
    sums[i] = sum;
}

extern "C" __global__ void read_l1(const uint4* groups, unsigned len,
                                   int reads, unsigned* sums) {
    read_groups(groups, len, reads, sums, false);
}

// One SM's share of a larger array might still fit in its L1 cache, so this
// kernel does not use that cache.
extern "C" __global__ void read_past_l1(const uint4* groups, unsigned len,
                                        int reads, unsigned* sums) {
    read_groups(groups, len, reads, sums, true);
}
