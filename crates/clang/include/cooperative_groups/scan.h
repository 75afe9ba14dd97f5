// Running totals within a warp.
#pragma once
#include <cooperative_groups.h>
namespace cooperative_groups {

template <class Group, class T, class Combine = plus<T>>
FIRST_KERNEL_INLINE T inclusive_scan(const Group& group, T value, Combine combine = {}) {
    for (unsigned gap = 1; gap < group.size(); gap *= 2) {
        T earlier = group.shfl_up(value, gap);
        if (group.thread_rank() >= gap) value = combine(value, earlier);
    }
    return value;
}

template <class Group, class T, class Combine = plus<T>>
FIRST_KERNEL_INLINE T exclusive_scan(const Group& group, T value, Combine combine = {}) {
    T earlier = group.shfl_up(inclusive_scan(group, value, combine), 1);
    return group.thread_rank() == 0 ? T() : earlier;
}
}
