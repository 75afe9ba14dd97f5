// Spreads a photo's grey levels over the whole range from black to white.

// launch: histogram<<<8, 256>>>(grey = file<unsigned char>("dim.png"), counts = zeros(256), width("dim.png") * height("dim.png"))
// launch: scan<<<1, 256>>>(counts, totals = output(256))
// launch: equalise<<<8, 256>>>(grey, totals, out = output(width("dim.png"), height("dim.png")))

// As `histogram_private`, for blocks of 256 threads.
extern "C" __global__ void histogram(const unsigned char* grey, unsigned* counts, int n) {
    __shared__ unsigned bins[256];
    bins[threadIdx.x] = 0;
    __syncthreads();
    int threads = gridDim.x * blockDim.x;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += threads) {
        atomicAdd(&bins[grey[i]], 1);
    }
    __syncthreads();
    atomicAdd(&counts[threadIdx.x], bins[threadIdx.x]);
}

// As `scan_blocks`, for one block of 256 threads.
extern "C" __global__ void scan(const unsigned* counts, unsigned* totals) {
    __shared__ unsigned warp_totals[8];
    int warp = threadIdx.x / 32;
    int lane = threadIdx.x % 32;
    unsigned total = counts[threadIdx.x];
    for (int distance = 1; distance < 32; distance *= 2) {
        unsigned earlier = __shfl_up_sync(0xffffffff, total, distance);
        if (lane >= distance) {
            total += earlier;
        }
    }
    if (lane == 31) {
        warp_totals[warp] = total;
    }
    __syncthreads();
    for (int earlier = 0; earlier < warp; earlier++) {
        total += warp_totals[earlier];
    }
    totals[threadIdx.x] = total;
}

// ANCHOR: equalise
extern "C" __global__ void equalise(const unsigned char* grey, const unsigned* totals,
                                    unsigned char* out) {
    int n = totals[255]; // every pixel is at level 255 or below
    int threads = gridDim.x * blockDim.x;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += threads) {
        float fraction = (float)totals[grey[i]] / n;
        out[i] = roundf(255 * fraction);
    }
}
// ANCHOR_END: equalise
