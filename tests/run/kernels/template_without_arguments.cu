// launch: step<<<1, 4>>>(output(4))
// test exit: 1
// test says: `step` is a template, so give its arguments
// test says: // launch: step<32><<<1, 32>>>(zeros(32))
// test never says: Compiler
template <int STEP> __global__ void step(int* out) { out[threadIdx.x] = threadIdx.x * STEP; }
