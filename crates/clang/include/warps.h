// Votes, shuffles and the other ways in which a warp's lanes trade values.

#define FIRST_KERNEL_ACROSS_LANES(Result, name, instruction, T, constraint, operand, kept)        \
    FIRST_KERNEL_INLINE Result name(unsigned mask, T value) {                                     \
        Result result;                                                                            \
        asm volatile(instruction " %0, %1, %2;" : "=r"(result) : constraint(operand), "r"(mask)); \
        return result & kept;                                                                     \
    }
#define FIRST_KERNEL_VOTE(Result, name, instruction, kept) \
    FIRST_KERNEL_ACROSS_LANES(Result, name, instruction, int, "r", int(value != 0), kept)
FIRST_KERNEL_VOTE(int, __all_sync, "vote.sync.all.pred", 1)
FIRST_KERNEL_VOTE(int, __any_sync, "vote.sync.any.pred", 1)
FIRST_KERNEL_VOTE(int, __uni_sync, "vote.sync.uni.pred", 1)
FIRST_KERNEL_VOTE(unsigned, __ballot_sync, "vote.sync.ballot.b32", ~0)

#define FIRST_KERNEL_REDUCE(T, how, type) \
    FIRST_KERNEL_ACROSS_LANES(T, __reduce_##how##_sync, "redux.sync." #how "." type, T, "r", value, ~0)
FIRST_KERNEL_REDUCE(int, add, "s32")
FIRST_KERNEL_REDUCE(int, min, "s32")
FIRST_KERNEL_REDUCE(int, max, "s32")
FIRST_KERNEL_REDUCE(unsigned, add, "u32")
FIRST_KERNEL_REDUCE(unsigned, min, "u32")
FIRST_KERNEL_REDUCE(unsigned, max, "u32")
FIRST_KERNEL_REDUCE(unsigned, and, "b32")
FIRST_KERNEL_REDUCE(unsigned, or, "b32")
FIRST_KERNEL_REDUCE(unsigned, xor, "b32")

// The last operand packs the lanes that a group of `width` shares, and the highest lane within it.
#define FIRST_KERNEL_SHUFFLE_32(T, constraint, name, mode, Lane, highest)                         \
    FIRST_KERNEL_INLINE T name(unsigned mask, T value, Lane lane, int width = 32) {               \
        T result;                                                                                 \
        asm volatile("shfl.sync." mode ".b32 %0, %1, %2, %3, %4;" : "=" constraint(result)        \
                     : constraint(value), "r"(lane), "r"((32 - width) << 8 | highest), "r"(mask)); \
        return result;                                                                            \
    }
#define FIRST_KERNEL_SHUFFLE_64(T, name, Lane)                                                    \
    FIRST_KERNEL_INLINE T name(unsigned mask, T value, Lane lane, int width = 32) {               \
        size_t bits = __builtin_bit_cast(size_t, value);                                          \
        size_t low = name(mask, unsigned(bits), lane, width);                                     \
        size_t high = name(mask, unsigned(bits >> 32), lane, width);                              \
        return __builtin_bit_cast(T, high << 32 | low);                                           \
    }
// On Windows a `long` has 32 bits.
#define FIRST_KERNEL_SHUFFLE_LONG(T, name, Lane)                                                  \
    FIRST_KERNEL_INLINE T name(unsigned mask, T value, Lane lane, int width = 32) {               \
        return name(mask, (long long)value, lane, width);                                         \
    }
#define FIRST_KERNEL_SHUFFLES(name, mode, Lane, highest)                                          \
    FIRST_KERNEL_SHUFFLE_32(int, "r", name, mode, Lane, highest)                                  \
    FIRST_KERNEL_SHUFFLE_32(unsigned, "r", name, mode, Lane, highest)                             \
    FIRST_KERNEL_SHUFFLE_32(float, "f", name, mode, Lane, highest)                                \
    FIRST_KERNEL_SHUFFLE_64(long long, name, Lane)                                                \
    FIRST_KERNEL_SHUFFLE_LONG(long, name, Lane)                                                   \
    FIRST_KERNEL_SHUFFLE_LONG(unsigned long, name, Lane)                                          \
    FIRST_KERNEL_SHUFFLE_64(unsigned long long, name, Lane)                                       \
    FIRST_KERNEL_SHUFFLE_64(double, name, Lane)
FIRST_KERNEL_SHUFFLES(__shfl_sync, "idx", int, 31)
FIRST_KERNEL_SHUFFLES(__shfl_up_sync, "up", unsigned, 0)
FIRST_KERNEL_SHUFFLES(__shfl_down_sync, "down", unsigned, 31)
FIRST_KERNEL_SHUFFLES(__shfl_xor_sync, "bfly", int, 31)

#define FIRST_KERNEL_MATCH(T, constraint, type)                                                   \
    FIRST_KERNEL_ACROSS_LANES(unsigned, __match_any_sync, "match.any.sync." type, T, constraint, value, ~0) \
    FIRST_KERNEL_INLINE unsigned __match_all_sync(unsigned mask, T value, int* do_all_match) {    \
        unsigned result;                                                                          \
        asm volatile("match.all.sync." type " %0, %1, %2;" : "=r"(result) : constraint(value), "r"(mask)); \
        *do_all_match = result != 0;                                                              \
        return result;                                                                            \
    }
FIRST_KERNEL_MATCH(int, "r", "b32")
FIRST_KERNEL_MATCH(unsigned, "r", "b32")
FIRST_KERNEL_MATCH(float, "f", "b32")
FIRST_KERNEL_MATCH(long, "l", "b64")
FIRST_KERNEL_MATCH(unsigned long, "l", "b64")
FIRST_KERNEL_MATCH(long long, "l", "b64")
FIRST_KERNEL_MATCH(unsigned long long, "l", "b64")
FIRST_KERNEL_MATCH(double, "d", "b64")
