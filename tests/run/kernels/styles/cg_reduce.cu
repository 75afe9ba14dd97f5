// cg::reduce, cg::inclusive_scan and a warp-aggregated atomic over coalesced threads.
// launch: k<<<2, 64>>>(counting(128), sums = output(8), scan = output(128), count = zeros(1))
// test values: sums = 120 376 632 888 1144 1400 1656 1912
// test values: scan = 0 1 3 6 10 15 21 28 36 45 55 66 78 91 105 120 16 33 51 70 90 111 133 156 180 205 231 258 286 315 345 376 32 65 99 134 170 207 245 284 324 365 407 450 494 539 585 632 48 97 147 198 250 303 357 412 468 525 583 642 702 763 825 888 64 129 195 262 330 399 469 540 612 685 759 834 910 987 1065 1144 80 161 243 326 410 495 581 668 756 845 935 1026 1118 1211 1305 1400 96 193 291 390 490 591 693 796 900 1005 1111 1218 1326 1435 1545 1656 112 225 339 454 570 687 805 924 1044 1165 1287 1410 1534 1659 1785 1912
// test values: count = 43
// test advice: none

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
namespace cg = cooperative_groups;
__device__ int atomicAggInc(int *ctr) {
  auto g = cg::coalesced_threads();
  int warp_res;
  if (g.thread_rank() == 0) warp_res = atomicAdd(ctr, g.size());
  return g.shfl(warp_res, 0) + g.thread_rank();
}
__global__ void k(const int *in, int *sums, int *scan, int *count) {
  auto block = cg::this_thread_block();
  auto tile = cg::tiled_partition<16>(block);
  int i = cg::this_grid().thread_rank();
  int s = cg::reduce(tile, in[i], cg::plus<int>());
  if (tile.thread_rank() == 0) sums[i / 16] = s;
  scan[i] = cg::inclusive_scan(tile, in[i]);
  if (in[i] % 3 == 0) atomicAggInc(count);
}
