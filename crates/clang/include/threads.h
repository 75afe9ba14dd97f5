// Where a thread is, and how threads meet.

// Each field is a property, so that reading it reads a register.
#define FIRST_KERNEL_FIELD(field, source)                                                         \
    __declspec(property(get = read_##field)) unsigned field;                                      \
    static FIRST_KERNEL_INLINE unsigned read_##field() { return __nvvm_read_ptx_sreg_##source##_##field(); }
#define FIRST_KERNEL_POSITION(name, source)                                                       \
    struct __##name##_type {                                                                      \
        FIRST_KERNEL_FIELD(x, source)                                                             \
        FIRST_KERNEL_FIELD(y, source)                                                             \
        FIRST_KERNEL_FIELD(z, source)                                                             \
        FIRST_KERNEL_INLINE operator uint3() const { return {x, y, z}; }                          \
        FIRST_KERNEL_INLINE operator dim3() const { return {x, y, z}; }                           \
    };                                                                                            \
    static __device__ const __##name##_type name = {};
FIRST_KERNEL_POSITION(threadIdx, tid)
FIRST_KERNEL_POSITION(blockIdx, ctaid)
FIRST_KERNEL_POSITION(blockDim, ntid)
FIRST_KERNEL_POSITION(gridDim, nctaid)
constexpr int warpSize = 32;

// LLVM never copies an `asm` into the arms of a branch, nor moves an access across one of these.
// The same goes for `__syncthreads`, which clang has built in.
FIRST_KERNEL_INLINE void __syncwarp(unsigned mask = ~0u) { asm volatile("bar.warp.sync %0;" ::"r"(mask) : "memory"); }
FIRST_KERNEL_INLINE void __barrier_sync(unsigned number) { asm volatile("barrier.sync %0;" ::"r"(number) : "memory"); }
FIRST_KERNEL_INLINE void __threadfence_block() { asm volatile("membar.cta;" ::: "memory"); }
FIRST_KERNEL_INLINE void __threadfence() { asm volatile("membar.gl;" ::: "memory"); }
FIRST_KERNEL_INLINE void __threadfence_system() { asm volatile("membar.sys;" ::: "memory"); }
FIRST_KERNEL_INLINE void __nanosleep(unsigned time) { asm volatile("nanosleep.u32 %0;" ::"r"(time)); }
FIRST_KERNEL_INLINE void __trap() { asm volatile("trap;"); }

// To the simulator, a predicate is the lowest bit of any register.
#define FIRST_KERNEL_TALLY(name, instruction, kept)                                               \
    FIRST_KERNEL_INLINE int name(int predicate) {                                                 \
        int result;                                                                               \
        asm volatile(instruction " %0, 0, %1;" : "=r"(result) : "r"(int(predicate != 0)) : "memory"); \
        return result & kept;                                                                     \
    }
FIRST_KERNEL_TALLY(__syncthreads_count, "bar.red.popc.u32", ~0)
FIRST_KERNEL_TALLY(__syncthreads_and, "bar.red.and.pred", 1)
FIRST_KERNEL_TALLY(__syncthreads_or, "bar.red.or.pred", 1)

#define FIRST_KERNEL_READ(T, constraint, name, instruction)                                       \
    FIRST_KERNEL_INLINE T name() {                                                                \
        T result;                                                                                 \
        asm volatile(instruction : constraint(result));                                           \
        return result;                                                                            \
    }
FIRST_KERNEL_READ(unsigned, "=r", __activemask, "activemask.b32 %0;")
FIRST_KERNEL_READ(clock_t, "=l", clock, "mov.u64 %0, %%clock64;")
FIRST_KERNEL_READ(long long, "=l", clock64, "mov.u64 %0, %%clock64;")
