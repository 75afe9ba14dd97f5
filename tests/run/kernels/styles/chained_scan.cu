// Single-pass chained scan with a dynamic block number and flags.
// launch: scan<<<4, 32>>>(counting(128), out = output(128), zeros(1), zeros(5), zeros(5))
// test values: out = 0 1 3 6 10 15 21 28 36 45 55 66 78 91 105 120 136 153 171 190 210 231 253 276 300 325 351 378 406 435 465 496 528 561 595 630 666 703 741 780 820 861 903 946 990 1035 1081 1128 1176 1225 1275 1326 1378 1431 1485 1540 1596 1653 1711 1770 1830 1891 1953 2016 2080 2145 2211 2278 2346 2415 2485 2556 2628 2701 2775 2850 2926 3003 3081 3160 3240 3321 3403 3486 3570 3655 3741 3828 3916 4005 4095 4186 4278 4371 4465 4560 4656 4753 4851 4950 5050 5151 5253 5356 5460 5565 5671 5778 5886 5995 6105 6216 6328 6441 6555 6670 6786 6903 7021 7140 7260 7381 7503 7626 7750 7875 8001 8128
// test advice: none

__global__ void scan(const int *in, int *out, int *counter, int *flags, volatile int *carry) {
  __shared__ int bid_s, prev, xy[32];
  int t = threadIdx.x;
  if (t == 0) bid_s = atomicAdd(counter, 1);
  __syncthreads();
  int bid = bid_s; xy[t] = in[bid * 32 + t];
  for (int s = 1; s < 32; s *= 2) {
    __syncthreads();
    int tmp; if (t >= s) tmp = xy[t] + xy[t - s];
    __syncthreads();
    if (t >= s) xy[t] = tmp;
  }
  __syncthreads();
  if (t == 0) {
    while (bid > 0 && atomicAdd(&flags[bid], 0) == 0) {}
    __threadfence();
    prev = carry[bid]; carry[bid + 1] = prev + xy[31];
    __threadfence();
    atomicAdd(&flags[bid + 1], 1);
  }
  __syncthreads();
  out[bid * 32 + t] = xy[t] + prev;
}
