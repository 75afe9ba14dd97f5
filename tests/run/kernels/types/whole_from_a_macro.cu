// launch: evens<<<1, 4>>>(4, halves = output(4))
// launch: points<<<1, 2>>>(moved = zeros(2))
// test never says: !dbg
// test values: halves = 0 0.5 1 1.5
// test values: moved = 0 7 0 7
#define MAKE(T, NAME) extern "C" __global__ void NAME(size_t n, T* out) { if (threadIdx.x < n) out[threadIdx.x] = threadIdx.x / T(2); }
MAKE(float, evens)

struct Point { short x; double y; };
__device__ double seven() { return 7; }
#define MOVE(NAME) __global__ void __launch_bounds__(32) \
    NAME(Point* all) { all[threadIdx.x].y = seven(); }
MOVE(points)
