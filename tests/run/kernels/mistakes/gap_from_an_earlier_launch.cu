// test error: unwritten-read at out[threadIdx.x] =
// test never says: Not written: 4
// launch: fill<<<1, 3>>>(v = output(4))
// launch: copy<<<1, 4>>>(v, output(4))
__global__ void fill(float* v) { v[threadIdx.x] = 5; }
__global__ void copy(const float* v, float* out) { out[threadIdx.x] = v[threadIdx.x]; }
