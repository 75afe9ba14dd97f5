// launch: fill<<<1, 4>>>(output(4))
// test values: out = 3 3 3 3
extern "C" __global__ void usage() { printf("images/*.png\n"); }
extern "C" __global__ void fill(short* out) { out[threadIdx.x] = 3; }
