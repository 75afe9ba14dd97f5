// Bitonic sort of 50 pairs in 64 slots; the padding has a valid flag.
// launch: sort<<<1, 32>>>(keys = [93, 668, 167, 407, 712, 277, 419, 290, 683, 314, 427, 976, 52, 319, 763, 580, 904, 365, 424, 426, 18, 884, 785, 821, 372, 659, 201, 400, 745, 414, 208, 964, 6, 444, 923, 160, 433, 116, 840, 92, 415, 591, 373, 471, 791, 166, 133, 15, 564, 145], 50)
// test values: keys = 6 15 18 52 92 93 116 133 145 160 166 167 201 208 277 290 314 319 365 372 373 400 407 414 415 419 424 426 427 433 444 471 564 580 591 659 668 683 712 745 763 785 791 821 840 884 904 923 964 976
// test advice: none

template <typename T> __device__ inline void swapVars(T &a, T &b) { T t = a; a = b; b = t; }
__device__ inline void bitonicSwap(int &kA, bool &vA, int &kB, bool &vB, bool dir) {
  bool swap = ((kA < kB) && vA) || !vB;
  if (swap == dir) { swapVars(kA, kB); swapVars(vA, vB); }
}
__global__ void sort(int *keys, int n) {
  __shared__ int k[64]; __shared__ bool v[64];
  for (int i = threadIdx.x; i < 64; i += 32) { v[i] = i < n; k[i] = i < n ? keys[i] : 0; }
  for (unsigned size = 2; size <= 64; size *= 2) {
    bool flag = size < 64 && (threadIdx.x & (size / 2)) != 0;
    for (unsigned stride = size / 2; stride > 0; stride /= 2) {
      __syncthreads();
      unsigned pos = 2 * threadIdx.x - (threadIdx.x & (stride - 1));
      bitonicSwap(k[pos], v[pos], k[pos + stride], v[pos + stride], flag);
    }
  }
  __syncthreads();
  for (int i = threadIdx.x; i < n; i += 32) keys[i] = k[i];
}
