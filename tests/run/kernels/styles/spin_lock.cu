// Per-bucket spin locks with fences, taken by every thread.
// launch: k<<<3, 32>>>(zeros(4), total = zeros(4))
// test values: total = 1104 1128 1152 1176
// test advice: none

__device__ void lock(int *m) { while (atomicCAS(m, 0, 1) != 0); __threadfence(); }
__device__ void unlock(int *m) { __threadfence(); atomicExch(m, 0); }
__global__ void k(int *mutex, volatile int *total) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  lock(mutex + i % 4);
  total[i % 4] = total[i % 4] + i;
  unlock(mutex + i % 4);
}
