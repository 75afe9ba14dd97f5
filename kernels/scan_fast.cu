// A scan of a whole array in one launch, which reads and writes each element once.
// A block takes one tile. The host must clear `reports` and `next_tile` first.

// launch: scan_one_pass<<<3, 256>>>([1; 20003], out = output(20003), zeros(3), zeros(1), 20003)
// expect: out == counting(20003, 1..)

const int WARPS = 8; // in a block
const int FOURS = 8; // groups of four elements, for each thread
const int TILE = WARPS * 32 * FOURS * 4;
const unsigned ALL_LANES = 0xffffffff;

__device__ unsigned warp_scan(unsigned value) {
    int lane = threadIdx.x % 32;
    for (int distance = 1; distance < 32; distance *= 2) {
        unsigned earlier = __shfl_up_sync(ALL_LANES, value, distance);
        if (lane >= distance) {
            value += earlier;
        }
    }
    return value;
}

// Four elements from index i, which is a multiple of 4. Past the end they are zero.
__device__ uint4 load_four(const unsigned* x, unsigned i, unsigned n) {
    if (i + 3 < n) {
        return *(const uint4*)&x[i];
    }
    return make_uint4(i < n ? x[i] : 0, i + 1 < n ? x[i + 1] : 0,
                      i + 2 < n ? x[i + 2] : 0, 0);
}

__device__ void store_four(unsigned* out, unsigned i, unsigned n, uint4 four) {
    if (i + 3 < n) {
        *(uint4*)&out[i] = four;
        return;
    }
    if (i < n) out[i] = four.x;
    if (i + 1 < n) out[i + 1] = four.y;
    if (i + 2 < n) out[i + 2] = four.z;
}

// ANCHOR: look_back
// A report's low half is a sum. Its high half says whether that covers this tile only,
// or all tiles so far. One store writes both, so no block sees one without the other.
typedef unsigned long long Report;
const Report NOT_YET = 0;
const Report THIS_TILE = 1ull << 32;
const Report ALL_SO_FAR = 2ull << 32;

// The sum of all the tiles before this one. Each lane of one warp reads one report.
__device__ unsigned look_back(volatile Report* reports, int tile) {
    int lane = threadIdx.x % 32;
    unsigned sum = 0;
    for (int other = tile - 1 - lane;; other -= 32) {
        Report report;
        do {
            report = other >= 0 ? reports[other] : ALL_SO_FAR;
        } while (__any_sync(ALL_LANES, report == NOT_YET));

        // The nearest complete sum already includes every tile before it.
        unsigned complete = __ballot_sync(ALL_LANES, report >= ALL_SO_FAR);
        bool is_needed = complete == 0 || lane < __ffs(complete);
        sum += is_needed ? (unsigned)report : 0;
        if (complete != 0) {
            return __shfl_sync(ALL_LANES, warp_scan(sum), 31);
        }
    }
}
// ANCHOR_END: look_back

extern "C" __global__ void __launch_bounds__(WARPS * 32)
scan_one_pass(const unsigned* x, unsigned* out, Report* reports, unsigned* next_tile,
              int n) {
    __shared__ unsigned ticket;
    __shared__ unsigned warp_totals[WARPS];
    __shared__ unsigned before_tile;
    int warp = threadIdx.x / 32;
    int lane = threadIdx.x % 32;

    // Blocks may start in any order. With tiles handed out in the order of starting,
    // a block waits only for blocks that are already running.
    if (threadIdx.x == 0) {
        ticket = atomicAdd(next_tile, 1);
    }
    __syncthreads();

    unsigned tile = ticket;
    unsigned first = tile * TILE + warp * (TILE / WARPS) + lane * 4;
    uint4 fours[FOURS];
#pragma unroll
    for (int k = 0; k < FOURS; k++) {
        fours[k] = load_four(x, first + k * 128, n);
    }

    unsigned before[FOURS]; // the sum of this warp's elements before each group
    unsigned warp_total = 0;
#pragma unroll
    for (int k = 0; k < FOURS; k++) {
        unsigned own = fours[k].x + fours[k].y + fours[k].z + fours[k].w;
        unsigned scanned = warp_scan(own);
        before[k] = warp_total + scanned - own;
        warp_total += __shfl_sync(ALL_LANES, scanned, 31);
    }
    if (lane == 0) {
        warp_totals[warp] = warp_total;
    }
    __syncthreads();

    unsigned before_warp = 0;
    unsigned tile_total = 0;
    for (int other = 0; other < WARPS; other++) {
        unsigned total = warp_totals[other];
        before_warp += other < warp ? total : 0;
        tile_total += total;
    }
    if (warp == 0) {
        if (lane == 0) {
            atomicExch(&reports[tile], THIS_TILE | tile_total);
        }
        unsigned sum = look_back(reports, tile);
        if (lane == 0) {
            atomicExch(&reports[tile], ALL_SO_FAR | (sum + tile_total));
            before_tile = sum;
        }
    }
    __syncthreads();

    unsigned earlier = before_tile + before_warp;
#pragma unroll
    for (int k = 0; k < FOURS; k++) {
        uint4 four = fours[k];
        four.x += earlier + before[k];
        four.y += four.x;
        four.z += four.y;
        four.w += four.z;
        store_four(out, first + k * 128, n, four);
    }
}
