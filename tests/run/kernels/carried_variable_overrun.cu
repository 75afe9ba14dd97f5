// launch: set<<<1, 1>>>(4)
// launch: put<<<1, 1>>>(zeros(4))
// test error: out-of-bounds at out[place]
// test says: elements of `out`
__device__ int place;
__global__ void set(int value) { place = value; }
__global__ void put(int* out) { out[place] = 1; }
