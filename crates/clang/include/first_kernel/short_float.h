// A 16-bit float and a pair of them. The file that includes this one says which, with these macros:
// __ONE and __TWO are the types, __TYPE is the name in PTX, and __NAME(a, b) puts `half` or `bfloat16` between
// `a` and `b`. It also gives the host's two conversions.

struct __align__(2) __ONE {
    unsigned short __x;
    __ONE() = default;
    template <class T, class = char[__is_arithmetic(T) ? 1 : -1]> FIRST_KERNEL_EITHER __ONE(T value) {
#ifdef __CUDA_ARCH__
        if constexpr (__is_same(T, float)) asm("cvt.rn." __TYPE ".f32 %0, %1;" : "=h"(__x) : "f"(value));
        else asm("cvt.rn." __TYPE ".f64 %0, %1;" : "=h"(__x) : "d"(double(value)));
#else
        __x = __NAME(__bits_of_, )(float(value));
#endif
    }
    FIRST_KERNEL_EITHER operator float() const {
#ifdef __CUDA_ARCH__
        float value;
        asm("cvt.f32." __TYPE " %0, %1;" : "=f"(value) : "h"(__x));
        return value;
#else
        return __NAME(__value_of_, )(__x);
#endif
    }
};

struct __align__(4) __TWO {
    __ONE x, y;
    __TWO() = default;
    FIRST_KERNEL_EITHER __TWO(__ONE x, __ONE y) : x(x), y(y) {}
};

FIRST_KERNEL_EITHER __ONE __NAME(__float2, )(float a) { return a; }
FIRST_KERNEL_EITHER __ONE __NAME(__float2, _rn)(float a) { return a; }
FIRST_KERNEL_EITHER __ONE __NAME(__double2, )(double a) { return a; }
FIRST_KERNEL_EITHER __ONE __NAME(__int2, _rn)(int a) { return a; }
FIRST_KERNEL_EITHER float __NAME(__, 2float)(__ONE a) { return a; }
FIRST_KERNEL_INLINE int __NAME(__, 2int_rn)(__ONE a) { return __float2int_rn(a); }
FIRST_KERNEL_INLINE int __NAME(__, 2int_rz)(__ONE a) { return __float2int_rz(a); }
FIRST_KERNEL_AS(unsigned short, __NAME(__, _as_ushort), __ONE)
FIRST_KERNEL_AS(short, __NAME(__, _as_short), __ONE)
FIRST_KERNEL_AS(__ONE, __NAME(__ushort_as_, ), unsigned short)
FIRST_KERNEL_AS(__ONE, __NAME(__short_as_, ), short)
FIRST_KERNEL_EITHER __TWO __NAME(make_, 2)(__ONE x, __ONE y) { return {x, y}; }
FIRST_KERNEL_EITHER __TWO __NAME(__halves2, 2)(__ONE x, __ONE y) { return {x, y}; }
FIRST_KERNEL_EITHER __TWO __NAME(__float2, 2_rn)(float a) { return {a, a}; }
FIRST_KERNEL_EITHER __TWO __NAME(__floats2, 2_rn)(float x, float y) { return {x, y}; }
FIRST_KERNEL_EITHER __TWO __NAME(__float22, 2_rn)(float2 a) { return {a.x, a.y}; }
FIRST_KERNEL_EITHER float2 __NAME(__, 22float2)(__TWO a) { return {a.x, a.y}; }
FIRST_KERNEL_INLINE __ONE __NAME(__low2, )(__TWO a) { return a.x; }
FIRST_KERNEL_INLINE __ONE __NAME(__high2, )(__TWO a) { return a.y; }
FIRST_KERNEL_EITHER float __low2float(__TWO a) { return a.x; }
FIRST_KERNEL_EITHER float __high2float(__TWO a) { return a.y; }

// A `float` has more than twice the bits, so rounding its result again changes nothing.
#define FIRST_KERNEL_SHORT_1(name, pair, value)                                                   \
    FIRST_KERNEL_INLINE __ONE name(__ONE one) { float a = one; return value; }                        \
    FIRST_KERNEL_INLINE __TWO pair(__TWO a) { return {name(a.x), name(a.y)}; }
#define FIRST_KERNEL_SHORT_2(name, value)                                                         \
    FIRST_KERNEL_INLINE __ONE name(__ONE left, __ONE right) { float a = left, b = right; return value; } \
    FIRST_KERNEL_INLINE __TWO name##2(__TWO a, __TWO b) { return {name(a.x, b.x), name(a.y, b.y)}; }
// These keep their own instructions, so that the simulator sees what has overflowed.
#define FIRST_KERNEL_SHORT_NATIVE(name, operation)                                                \
    FIRST_KERNEL_INLINE __ONE name(__ONE a, __ONE b) {                                            \
        asm(operation ".rn." __TYPE " %0, %0, %1;" : "+h"(a.__x) : "h"(b.__x));                   \
        return a;                                                                                 \
    }                                                                                             \
    FIRST_KERNEL_INLINE __TWO name##2(__TWO a, __TWO b) { return {name(a.x, b.x), name(a.y, b.y)}; }
#define FIRST_KERNEL_SHORT_OPERATOR(name, sign, assign)                                           \
    FIRST_KERNEL_INLINE __ONE operator sign(const __ONE& a, const __ONE& b) { return name(a, b); }      \
    FIRST_KERNEL_INLINE __TWO operator sign(const __TWO& a, const __TWO& b) { return name##2(a, b); }   \
    FIRST_KERNEL_INLINE __ONE& operator assign(__ONE& a, const __ONE& b) { return a = a sign b; }       \
    FIRST_KERNEL_INLINE __TWO& operator assign(__TWO& a, const __TWO& b) { return a = a sign b; }
#define FIRST_KERNEL_SHORT_TEST(name, sign)                                                       \
    FIRST_KERNEL_INLINE bool name(__ONE a, __ONE b) { return float(a) sign float(b); }                \
    FIRST_KERNEL_INLINE bool operator sign(const __ONE& a, const __ONE& b) { return name(a, b); }
#define FIRST_KERNEL_SHORT_SHUFFLE(name, Lane)                                                    \
    FIRST_KERNEL_INLINE __ONE name(unsigned mask, __ONE a, Lane lane, int width = 32) {               \
        return __NAME(__ushort_as_, )(name(mask, unsigned(a.__x), lane, width));                    \
    }                                                                                             \
    FIRST_KERNEL_INLINE __TWO name(unsigned mask, __TWO a, Lane lane, int width = 32) {               \
        return __builtin_bit_cast(__TWO, name(mask, __builtin_bit_cast(unsigned, a), lane, width)); \
    }

FIRST_KERNEL_SHORT_NATIVE(__hadd, "add")
FIRST_KERNEL_SHORT_NATIVE(__hsub, "sub")
FIRST_KERNEL_SHORT_NATIVE(__hmul, "mul")
FIRST_KERNEL_SHORT_2(__hdiv, a / b)
FIRST_KERNEL_SHORT_OPERATOR(__hadd, +, +=)
FIRST_KERNEL_SHORT_OPERATOR(__hsub, -, -=)
FIRST_KERNEL_SHORT_OPERATOR(__hmul, *, *=)
FIRST_KERNEL_SHORT_OPERATOR(__hdiv, /, /=)
FIRST_KERNEL_SHORT_2(__hmin, fminf(a, b))
FIRST_KERNEL_SHORT_2(__hmax, fmaxf(a, b))
FIRST_KERNEL_SHORT_1(__hneg, __hneg2, -a)
FIRST_KERNEL_SHORT_1(__habs, __habs2, fabsf(a))
FIRST_KERNEL_SHORT_1(hsqrt, h2sqrt, sqrtf(a))
FIRST_KERNEL_SHORT_1(hrsqrt, h2rsqrt, rsqrtf(a))
FIRST_KERNEL_SHORT_1(hexp, h2exp, expf(a))
FIRST_KERNEL_SHORT_1(hlog, h2log, logf(a))
FIRST_KERNEL_SHORT_TEST(__heq, ==)
FIRST_KERNEL_SHORT_TEST(__hneu, !=)
FIRST_KERNEL_SHORT_TEST(__hlt, <)
FIRST_KERNEL_SHORT_TEST(__hle, <=)
FIRST_KERNEL_SHORT_TEST(__hgt, >)
FIRST_KERNEL_SHORT_TEST(__hge, >=)
FIRST_KERNEL_SHORT_SHUFFLE(__shfl_sync, int)
FIRST_KERNEL_SHORT_SHUFFLE(__shfl_up_sync, unsigned)
FIRST_KERNEL_SHORT_SHUFFLE(__shfl_down_sync, unsigned)
FIRST_KERNEL_SHORT_SHUFFLE(__shfl_xor_sync, int)
FIRST_KERNEL_INLINE __ONE operator-(const __ONE& a) { return __hneg(a); }
FIRST_KERNEL_INLINE __TWO operator-(const __TWO& a) { return __hneg2(a); }

FIRST_KERNEL_INLINE __ONE __hfma(__ONE a, __ONE b, __ONE c) {
    asm("fma.rn." __TYPE " %0, %1, %2, %0;" : "+h"(c.__x) : "h"(a.__x), "h"(b.__x));
    return c;
}

FIRST_KERNEL_INLINE __TWO __hfma2(__TWO a, __TWO b, __TWO c) { return {__hfma(a.x, b.x, c.x), __hfma(a.y, b.y, c.y)}; }

FIRST_KERNEL_INLINE __ONE atomicAdd(__ONE* address, __ONE value) {
    __ONE old;
    asm volatile("atom.add.noftz." __TYPE " %0, [%1], %2;" : "=h"(old.__x) : "l"(address), "h"(value.__x) : "memory");
    return old;
}

FIRST_KERNEL_INLINE __TWO atomicAdd(__TWO* address, __TWO value) {
    return {atomicAdd(&address->x, value.x), atomicAdd(&address->y, value.y)};
}

#undef __ONE
#undef __TWO
#undef __TYPE
#undef __NAME
