// test error: wrong-value
// test says: no thread has written it
__global__ void ones(int* out) { out[threadIdx.x] = 1; }
// launch: ones<<<1, 3>>>(zeros(4))
// expect: out == 1
