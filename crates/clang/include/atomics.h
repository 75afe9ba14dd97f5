// Atomics, for the types that CUDA has them for.

// As `volatile` and sequentially consistent, each stays just as it was written.
#define FIRST_KERNEL_SCOPES(T, name, parameters, value)                                           \
    FIRST_KERNEL_INLINE T name parameters { return value; }                                       \
    FIRST_KERNEL_INLINE T name##_system parameters { return value; }
#define FIRST_KERNEL_ATOMIC(T, name, builtin) \
    FIRST_KERNEL_SCOPES(T, name, (T* address, T value), builtin((volatile T*)address, value, __ATOMIC_SEQ_CST))
#define FIRST_KERNEL_SWAP(T)                                                                      \
    FIRST_KERNEL_SCOPES(T, atomicCAS, (T* address, T expected, T value),                          \
                        __sync_val_compare_and_swap((volatile T*)address, expected, value))
#define FIRST_KERNEL_ATOMICS_OF_BITS(T)                                                           \
    FIRST_KERNEL_ATOMIC(T, atomicMin, __atomic_fetch_min)                                         \
    FIRST_KERNEL_ATOMIC(T, atomicMax, __atomic_fetch_max)                                         \
    FIRST_KERNEL_ATOMIC(T, atomicAnd, __atomic_fetch_and)                                         \
    FIRST_KERNEL_ATOMIC(T, atomicOr, __atomic_fetch_or)                                           \
    FIRST_KERNEL_ATOMIC(T, atomicXor, __atomic_fetch_xor)
#define FIRST_KERNEL_ATOMICS(T)                                                                   \
    FIRST_KERNEL_ATOMICS_OF_BITS(T)                                                               \
    FIRST_KERNEL_ATOMIC(T, atomicAdd, __atomic_fetch_add)                                         \
    FIRST_KERNEL_ATOMIC(T, atomicExch, __atomic_exchange_n)                                       \
    FIRST_KERNEL_SWAP(T)

FIRST_KERNEL_ATOMICS(int)
FIRST_KERNEL_ATOMICS(unsigned)
FIRST_KERNEL_ATOMICS(unsigned long long)
FIRST_KERNEL_ATOMICS_OF_BITS(long long)
FIRST_KERNEL_SWAP(unsigned short)
FIRST_KERNEL_ATOMIC(int, atomicSub, __atomic_fetch_sub)
FIRST_KERNEL_ATOMIC(unsigned, atomicSub, __atomic_fetch_sub)
FIRST_KERNEL_ATOMIC(float, atomicAdd, __atomic_fetch_add)
FIRST_KERNEL_ATOMIC(double, atomicAdd, __atomic_fetch_add)
FIRST_KERNEL_SCOPES(unsigned, atomicInc, (unsigned* address, unsigned limit), __nvvm_atom_inc_gen_ui(address, limit))
FIRST_KERNEL_SCOPES(unsigned, atomicDec, (unsigned* address, unsigned limit), __nvvm_atom_dec_gen_ui(address, limit))
FIRST_KERNEL_SCOPES(float, atomicExch, (float* address, float value),
                    __builtin_bit_cast(float, atomicExch((int*)address, __builtin_bit_cast(int, value))))

// clang's built-in functions have no scope for a block.
#define FIRST_KERNEL_IN_BLOCK(T, name, operation, kind)                                           \
    FIRST_KERNEL_INLINE T name##_block(T* address, T value) {                                     \
        asm volatile("atom.cta." operation " %0, [%1], %0;" : "+" kind(value) : "l"(address) : "memory"); \
        return value;                                                                             \
    }
#define FIRST_KERNEL_INTEGERS_IN_BLOCK(T, sign, bits, kind)                                       \
    FIRST_KERNEL_IN_BLOCK(T, atomicAdd, "add.u" bits, kind)                                       \
    FIRST_KERNEL_IN_BLOCK(T, atomicMin, "min." sign bits, kind)                                   \
    FIRST_KERNEL_IN_BLOCK(T, atomicMax, "max." sign bits, kind)                                   \
    FIRST_KERNEL_IN_BLOCK(T, atomicAnd, "and.b" bits, kind)                                       \
    FIRST_KERNEL_IN_BLOCK(T, atomicOr, "or.b" bits, kind)                                         \
    FIRST_KERNEL_IN_BLOCK(T, atomicXor, "xor.b" bits, kind)                                       \
    FIRST_KERNEL_IN_BLOCK(T, atomicExch, "exch.b" bits, kind)                                     \
    FIRST_KERNEL_INLINE T atomicSub_block(T* address, T value) { return atomicAdd_block(address, -value); } \
    FIRST_KERNEL_INLINE T atomicCAS_block(T* address, T expected, T value) {                      \
        asm volatile("atom.cta.cas.b" bits " %0, [%1], %0, %2;" : "+" kind(expected) : "l"(address), kind(value) : "memory"); \
        return expected;                                                                          \
    }
FIRST_KERNEL_INTEGERS_IN_BLOCK(int, "s", "32", "r")
FIRST_KERNEL_INTEGERS_IN_BLOCK(unsigned, "u", "32", "r")
FIRST_KERNEL_INTEGERS_IN_BLOCK(long long, "s", "64", "l")
FIRST_KERNEL_INTEGERS_IN_BLOCK(unsigned long long, "u", "64", "l")
FIRST_KERNEL_IN_BLOCK(unsigned, atomicInc, "inc.u32", "r")
FIRST_KERNEL_IN_BLOCK(unsigned, atomicDec, "dec.u32", "r")
FIRST_KERNEL_IN_BLOCK(float, atomicAdd, "add.f32", "f")
FIRST_KERNEL_IN_BLOCK(float, atomicExch, "exch.b32", "f")
FIRST_KERNEL_IN_BLOCK(double, atomicAdd, "add.f64", "d")
