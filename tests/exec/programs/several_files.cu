// test flags: parts/scale.cu parts/host.cpp parts/plain.c -I parts/include -D FACTOR=3
// test arguments: 5 --loud
#include <cublas_v2.h>  // never used
#include <stdio.h>

#include "scale.cuh"
extern "C" int twice(int);
static __global__ void fill(int* v) { v[threadIdx.x] = 1; }

int main(int argc, char** argv) {
    int n = atoi(argv[1]), *v;
    cudaMalloc(&v, n * sizeof(int));
    fill<<<1, n>>>(v);
    scale(v, n);
    printf("%d %s\n", twice(sum_on_host(v, n)), argv[argc - 1]);
}
