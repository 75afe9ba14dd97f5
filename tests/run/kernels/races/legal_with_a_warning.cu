// launch: table_from_every_block<<<3, 32>>>(counting(16), zeros(16), zeros(96))
// launch: two_views<<<1, 32, 256>>>(views = output(32))
// launch: two_phases<<<1, 32, 128>>>(phases = output(32))
// launch: visit_neighbours<<<1, 64>>>(random(64, 0..8), [-1; 8], zeros(1), 3)
// test warning: benign-race
// test warning: aliased-shared
// test sum: views = 96
// test sum: phases = 64
__global__ void table_from_every_block(const float* in, float* squares, int* out) {
    if (threadIdx.x < 16) squares[threadIdx.x] = in[threadIdx.x] * in[threadIdx.x];
    out[blockIdx.x * blockDim.x + threadIdx.x] = 1;
}

__global__ void two_views(float* out) {
    extern __shared__ float floats[];
    extern __shared__ int integers[];
    floats[threadIdx.x] = 1;
    integers[32 + threadIdx.x] = 2;
    __syncthreads();
    out[threadIdx.x] = floats[31 - threadIdx.x] + integers[63 - threadIdx.x];
}

__global__ void two_phases(float* out) {
    extern __shared__ float floats[];
    extern __shared__ int integers[];
    floats[threadIdx.x] = 1;
    __syncthreads();
    float other = floats[31 - threadIdx.x];
    __syncthreads();
    integers[threadIdx.x] = other + 1;
    __syncthreads();
    out[threadIdx.x] = integers[31 - threadIdx.x];
}

__global__ void visit_neighbours(const int* neighbours, int* levels, bool* has_changed, int level) {
    int node = neighbours[threadIdx.x];
    if (levels[node] == -1) {
        levels[node] = level;
        *has_changed = true;
    }
}
