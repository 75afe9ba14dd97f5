#include "scale.cuh"
static __global__ void fill(int* v) { v[threadIdx.x] *= FACTOR; }
void scale(int* v, int n) { fill<<<1, n>>>(v); }
