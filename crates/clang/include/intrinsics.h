// The functions that are one instruction, or nearly so.

#define FIRST_KERNEL_OF_1(Result, out, name, instruction, T, in)                                  \
    FIRST_KERNEL_INLINE Result name(T a) {                                                        \
        Result result;                                                                            \
        asm(instruction " %0, %1;" : "=" out(result) : in(a));                                    \
        return result;                                                                            \
    }
#define FIRST_KERNEL_OF_2(T, kind, name, instruction)                                             \
    FIRST_KERNEL_INLINE T name(T a, T b) {                                                        \
        T result;                                                                                 \
        asm(instruction " %0, %1, %2;" : "=" kind(result) : kind(a), kind(b));                    \
        return result;                                                                            \
    }
#define FIRST_KERNEL_OF_3(T, kind, name, instruction)                                             \
    FIRST_KERNEL_INLINE T name(T a, T b, T c) {                                                   \
        T result;                                                                                 \
        asm(instruction " %0, %1, %2, %3;" : "=" kind(result) : kind(a), kind(b), kind(c));       \
        return result;                                                                            \
    }

// Two numbers of one size may differ in sign, and are then compared as unsigned.
#define FIRST_KERNEL_EXTREMES(Result, A, B)                                                       \
    FIRST_KERNEL_EITHER Result min(A a, B b) { return __builtin_elementwise_min((Result)a, (Result)b); } \
    FIRST_KERNEL_EITHER Result max(A a, B b) { return __builtin_elementwise_max((Result)a, (Result)b); }
#define FIRST_KERNEL_PAIRS(Lesser, Greater)                                                       \
    FIRST_KERNEL_EXTREMES(Lesser, Lesser, Lesser)                                                 \
    FIRST_KERNEL_EXTREMES(Greater, Lesser, Greater)                                               \
    FIRST_KERNEL_EXTREMES(Greater, Greater, Lesser)                                               \
    FIRST_KERNEL_EXTREMES(Greater, Greater, Greater)
FIRST_KERNEL_PAIRS(int, unsigned)
FIRST_KERNEL_PAIRS(long, unsigned long)
FIRST_KERNEL_PAIRS(long long, unsigned long long)
FIRST_KERNEL_PAIRS(float, double)
FIRST_KERNEL_INLINE unsigned umin(unsigned a, unsigned b) { return min(a, b); }
FIRST_KERNEL_INLINE unsigned umax(unsigned a, unsigned b) { return max(a, b); }
FIRST_KERNEL_INLINE long long llmin(long long a, long long b) { return min(a, b); }
FIRST_KERNEL_INLINE long long llmax(long long a, long long b) { return max(a, b); }
FIRST_KERNEL_INLINE unsigned long long ullmin(unsigned long long a, unsigned long long b) { return min(a, b); }
FIRST_KERNEL_INLINE unsigned long long ullmax(unsigned long long a, unsigned long long b) { return max(a, b); }

#define FIRST_KERNEL_ABS(T, name) FIRST_KERNEL_INLINE T name(T a) { return __builtin_elementwise_abs(a); }
FIRST_KERNEL_ABS(int, abs)
FIRST_KERNEL_ABS(long, abs)
FIRST_KERNEL_ABS(long long, abs)
FIRST_KERNEL_ABS(float, abs)
FIRST_KERNEL_ABS(double, abs)
FIRST_KERNEL_ABS(long, labs)
FIRST_KERNEL_ABS(long long, llabs)

FIRST_KERNEL_INLINE int __popc(unsigned a) { return __builtin_popcount(a); }
FIRST_KERNEL_INLINE int __popcll(unsigned long long a) { return __builtin_popcountll(a); }
FIRST_KERNEL_INLINE int __clz(int a) { return __builtin_clzg(unsigned(a), 32); }
FIRST_KERNEL_INLINE int __clzll(long long a) { return __builtin_clzg((unsigned long long)a, 64); }
FIRST_KERNEL_INLINE int __ffs(int a) { return __builtin_ffs(a); }
FIRST_KERNEL_INLINE int __ffsll(long long a) { return __builtin_ffsll(a); }
FIRST_KERNEL_INLINE unsigned __brev(unsigned a) { return __builtin_bitreverse32(a); }
FIRST_KERNEL_INLINE unsigned long long __brevll(unsigned long long a) { return __builtin_bitreverse64(a); }
FIRST_KERNEL_INLINE int __hadd(int a, int b) { return ((long long)a + b) >> 1; }
FIRST_KERNEL_INLINE int __rhadd(int a, int b) { return ((long long)a + b + 1) >> 1; }
FIRST_KERNEL_INLINE unsigned __uhadd(unsigned a, unsigned b) { return ((long long)a + b) >> 1; }
FIRST_KERNEL_INLINE unsigned __urhadd(unsigned a, unsigned b) { return ((long long)a + b + 1) >> 1; }
FIRST_KERNEL_INLINE unsigned __sad(int a, int b, unsigned c) { return abs((long long)a - b) + c; }
FIRST_KERNEL_OF_3(unsigned, "r", __usad, "sad.u32")
FIRST_KERNEL_OF_2(int, "r", __mul24, "mul24.lo.s32")
FIRST_KERNEL_OF_2(unsigned, "r", __umul24, "mul24.lo.u32")
FIRST_KERNEL_OF_2(int, "r", __mulhi, "mul.hi.s32")
FIRST_KERNEL_OF_2(unsigned, "r", __umulhi, "mul.hi.u32")
FIRST_KERNEL_OF_2(long long, "l", __mul64hi, "mul.hi.s64")
FIRST_KERNEL_OF_2(unsigned long long, "l", __umul64hi, "mul.hi.u64")
FIRST_KERNEL_OF_3(unsigned, "r", __funnelshift_l, "shf.l.wrap.b32")
FIRST_KERNEL_OF_3(unsigned, "r", __funnelshift_r, "shf.r.wrap.b32")
FIRST_KERNEL_OF_3(unsigned, "r", __funnelshift_lc, "shf.l.clamp.b32")
FIRST_KERNEL_OF_3(unsigned, "r", __funnelshift_rc, "shf.r.clamp.b32")
FIRST_KERNEL_OF_3(unsigned, "r", __first_kernel_permute, "prmt.b32")
FIRST_KERNEL_INLINE unsigned __byte_perm(unsigned a, unsigned b, unsigned choice) {
    return __first_kernel_permute(a, b, choice & 0x7777);
}

#define FIRST_KERNEL_AS(To, name, From) FIRST_KERNEL_INLINE To name(From a) { return __builtin_bit_cast(To, a); }
FIRST_KERNEL_AS(int, __float_as_int, float)
FIRST_KERNEL_AS(unsigned, __float_as_uint, float)
FIRST_KERNEL_AS(float, __int_as_float, int)
FIRST_KERNEL_AS(float, __uint_as_float, unsigned)
FIRST_KERNEL_AS(long long, __double_as_longlong, double)
FIRST_KERNEL_AS(double, __longlong_as_double, long long)
FIRST_KERNEL_INLINE int __double2hiint(double a) { return __double_as_longlong(a) >> 32; }
FIRST_KERNEL_INLINE int __double2loint(double a) { return __double_as_longlong(a); }
FIRST_KERNEL_INLINE double __hiloint2double(int high, int low) {
    return __longlong_as_double((unsigned long long)high << 32 | unsigned(low));
}

FIRST_KERNEL_OF_1(float, "f", __saturatef, "cvt.sat.f32.f32", float, "f")
FIRST_KERNEL_OF_2(float, "f", __fdividef, "div.approx.f32")

// The simulator has no caches, so a hint about them changes nothing.
#define FIRST_KERNEL_LOAD(name) template <class T> FIRST_KERNEL_INLINE T name(const T* address) { return *address; }
#define FIRST_KERNEL_STORE(name) \
    template <class T> FIRST_KERNEL_INLINE void name(T* address, __remove_cv(T) value) { *address = value; }
FIRST_KERNEL_LOAD(__ldg)
FIRST_KERNEL_LOAD(__ldca)
FIRST_KERNEL_LOAD(__ldcg)
FIRST_KERNEL_LOAD(__ldcs)
FIRST_KERNEL_LOAD(__ldlu)
// A loop may poll with this one, so it must load on every pass.
template <class T> FIRST_KERNEL_INLINE T __ldcv(const T* address) {
    asm volatile("" ::: "memory");
    return *address;
}
FIRST_KERNEL_STORE(__stwb)
FIRST_KERNEL_STORE(__stcg)
FIRST_KERNEL_STORE(__stcs)
FIRST_KERNEL_STORE(__stwt)
