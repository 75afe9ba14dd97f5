// A total within a warp, which every thread of the group receives.
#pragma once
#include <cooperative_groups/scan.h>
namespace cooperative_groups {

template <unsigned __Size, class Parent, class T, class Combine>
FIRST_KERNEL_INLINE T reduce(const thread_block_tile<__Size, Parent>& tile, T value, Combine combine) {
    for (unsigned bit = __Size / 2; bit > 0; bit /= 2) value = combine(value, tile.shfl_xor(value, bit));
    return value;
}

template <class T, class Combine> FIRST_KERNEL_INLINE T reduce(const coalesced_group& group, T value, Combine combine) {
    return group.shfl(inclusive_scan(group, value, combine), group.size() - 1);
}
}
