// The usual parts of NVIDIA's header of this name: a grid, a block, and groups within a warp.
#pragma once
namespace cooperative_groups {

// A block, or the lanes in `__mask` if there are any.
struct thread_group {
    unsigned __mask;
    FIRST_KERNEL_INLINE void sync() const { __mask ? __syncwarp(__mask) : __syncthreads(); }
    FIRST_KERNEL_INLINE unsigned size() const { return __mask ? __popc(__mask) : blockDim.x * blockDim.y * blockDim.z; }
    FIRST_KERNEL_INLINE unsigned num_threads() const { return size(); }
    FIRST_KERNEL_INLINE unsigned thread_rank() const {
        return __mask ? __popc(__mask & ((1u << __in_block() % 32) - 1)) : __in_block();
    }
    static FIRST_KERNEL_INLINE unsigned __in_block() {
        return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
    }
};

struct thread_block : thread_group {
    static FIRST_KERNEL_INLINE void sync() { __syncthreads(); }
    static FIRST_KERNEL_INLINE unsigned thread_rank() { return __in_block(); }
    static FIRST_KERNEL_INLINE dim3 group_index() { return blockIdx; }
    static FIRST_KERNEL_INLINE dim3 thread_index() { return threadIdx; }
    static FIRST_KERNEL_INLINE dim3 group_dim() { return blockDim; }
    static FIRST_KERNEL_INLINE dim3 dim_threads() { return blockDim; }
};

FIRST_KERNEL_INLINE thread_block this_thread_block() { return {{0}}; }

struct grid_group {
    typedef unsigned long long Count;
    static FIRST_KERNEL_INLINE Count num_blocks() { return Count(gridDim.x) * gridDim.y * gridDim.z; }
    static FIRST_KERNEL_INLINE Count block_rank() { return (Count(blockIdx.z) * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x; }
    static FIRST_KERNEL_INLINE Count size() { return num_blocks() * this_thread_block().size(); }
    static FIRST_KERNEL_INLINE Count num_threads() { return size(); }
    static FIRST_KERNEL_INLINE Count thread_rank() { return block_rank() * this_thread_block().size() + thread_block::thread_rank(); }
};

FIRST_KERNEL_INLINE grid_group this_grid() { return {}; }

struct coalesced_group : thread_group {
    FIRST_KERNEL_INLINE void sync() const { __syncwarp(__mask); }
    FIRST_KERNEL_INLINE int any(int predicate) const { return __any_sync(__mask, predicate); }
    FIRST_KERNEL_INLINE int all(int predicate) const { return __all_sync(__mask, predicate); }

    template <class T> FIRST_KERNEL_INLINE T shfl(T value, unsigned rank) const {
        unsigned lane;
        asm("fns.b32 %0, %1, 0, %2;" : "=r"(lane) : "r"(__mask), "r"(rank + 1));
        return __shfl_sync(__mask, value, lane);
    }
    template <class T> FIRST_KERNEL_INLINE T shfl_up(T value, unsigned gap) const {
        return shfl(value, thread_rank() >= gap ? thread_rank() - gap : thread_rank());
    }
    template <class T> FIRST_KERNEL_INLINE T shfl_down(T value, unsigned gap) const {
        return shfl(value, thread_rank() + gap < size() ? thread_rank() + gap : thread_rank());
    }
};

FIRST_KERNEL_INLINE coalesced_group coalesced_threads() { return {{__activemask()}}; }

template <unsigned __Size, class Parent = void> struct thread_block_tile : coalesced_group {
    static_assert(__Size <= 32 && (__Size & (__Size - 1)) == 0, "a tile has 1, 2, 4, 8, 16 or 32 threads");
    unsigned __parent_size, __rank_in_parent;
    static constexpr unsigned size() { return __Size; }
    static constexpr unsigned num_threads() { return __Size; }
    static FIRST_KERNEL_INLINE unsigned thread_rank() { return __in_block() % __Size; }
    FIRST_KERNEL_INLINE unsigned meta_group_rank() const { return __rank_in_parent / __Size; }
    FIRST_KERNEL_INLINE unsigned meta_group_size() const { return (__parent_size + __Size - 1) / __Size; }
    FIRST_KERNEL_INLINE unsigned ballot(int predicate) const { return __ballot_sync(__mask, predicate) >> (__ffs(__mask) - 1); }
    template <class T> FIRST_KERNEL_INLINE T shfl(T value, int rank) const { return __shfl_sync(__mask, value, rank, __Size); }
    template <class T> FIRST_KERNEL_INLINE T shfl_up(T value, unsigned gap) const { return __shfl_up_sync(__mask, value, gap, __Size); }
    template <class T> FIRST_KERNEL_INLINE T shfl_down(T value, unsigned gap) const { return __shfl_down_sync(__mask, value, gap, __Size); }
    template <class T> FIRST_KERNEL_INLINE T shfl_xor(T value, unsigned bits) const { return __shfl_xor_sync(__mask, value, bits, __Size); }
};

FIRST_KERNEL_INLINE thread_group tiled_partition(const thread_group&, unsigned size) {
    return {~0u >> (32 - size) << (thread_group::__in_block() % 32 / size * size)};
}

template <unsigned __Size, class Parent> FIRST_KERNEL_INLINE thread_block_tile<__Size> tiled_partition(const Parent& parent) {
    return {{tiled_partition(parent, __Size)}, parent.size(), parent.thread_rank()};
}

template <class Group> FIRST_KERNEL_INLINE void sync(const Group& group) { group.sync(); }

#define FIRST_KERNEL_COMBINE(name, value) \
    template <class T> struct name { FIRST_KERNEL_INLINE T operator()(T a, T b) const { return value; } };
FIRST_KERNEL_COMBINE(plus, a + b)
FIRST_KERNEL_COMBINE(less, b < a ? b : a)
FIRST_KERNEL_COMBINE(greater, a < b ? b : a)
FIRST_KERNEL_COMBINE(bit_and, a & b)
FIRST_KERNEL_COMBINE(bit_or, a | b)
FIRST_KERNEL_COMBINE(bit_xor, a ^ b)
}
