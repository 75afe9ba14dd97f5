// The maths library. NVIDIA's may not be shipped, so this one stands on instructions that a GPU only
// approximates and the simulator works out in full. The last bits may differ from a GPU's.
#include <first_kernel/promote.h>

namespace __maths {
#define FIRST_KERNEL_EXACT(name)                                                                  \
    FIRST_KERNEL_OF_1(float, "f", name, #name ".approx.f32", float, "f")                          \
    FIRST_KERNEL_OF_1(double, "d", name, #name ".approx.f64", double, "d")
FIRST_KERNEL_EXACT(ex2)
FIRST_KERNEL_EXACT(lg2)
FIRST_KERNEL_EXACT(sin)
FIRST_KERNEL_EXACT(cos)
FIRST_KERNEL_EXACT(tanh)
FIRST_KERNEL_EXACT(rsqrt)
FIRST_KERNEL_OF_2(double, "d", unfused_product, "mul.rn.f64")

#define FIRST_KERNEL_FUNCTION template <class T> FIRST_KERNEL_INLINE T
#define FIRST_KERNEL_BUILTIN(name, builtin) \
    template <class T, class... More> FIRST_KERNEL_INLINE T name(T x, More... more) { return __builtin_elementwise_##builtin(x, more...); }
FIRST_KERNEL_BUILTIN(fabs, abs)
FIRST_KERNEL_BUILTIN(sqrt, sqrt)
FIRST_KERNEL_BUILTIN(floor, floor)
FIRST_KERNEL_BUILTIN(ceil, ceil)
FIRST_KERNEL_BUILTIN(trunc, trunc)
FIRST_KERNEL_BUILTIN(rint, rint)
FIRST_KERNEL_BUILTIN(nearbyint, rint)
FIRST_KERNEL_BUILTIN(fmin, minnum)
FIRST_KERNEL_BUILTIN(fmax, maxnum)
FIRST_KERNEL_BUILTIN(copysign, copysign)
FIRST_KERNEL_BUILTIN(fma, fma)

constexpr double pi = 3.141592653589793;
constexpr double ln_2 = 0.6931471805599453;
constexpr float infinity = __INFINITY__;
template <class T> constexpr T epsilon = sizeof(T) == 4 ? 0x1p-24 : 0x1p-53;

// It is worked out, so that the simulator can say which line made it.
FIRST_KERNEL_FUNCTION new_nan(T x) { return lg2(T(-1) - fabs(x)); }

FIRST_KERNEL_FUNCTION round(T x) { return trunc(x) + copysign(T(fabs(x - trunc(x)) >= T(0.5)), x); }
FIRST_KERNEL_FUNCTION fdim(T x, T y) { return x <= y ? T(0) : x - y; }

// 2 to the power of `high + low`, where `low` holds what rounding took from `high`.
FIRST_KERNEL_FUNCTION ex2(T high, T low) {
    T power = ex2(high);
    return fabs(high) < T(2000) ? power * fma(low, T(ln_2), T(1)) : power;
}

// The factor is the sum of two doubles.
FIRST_KERNEL_FUNCTION ex2_of_product(T x, double factor, double factor_rest) {
    T high = x * T(factor);
    return ex2(high, fma(x, T(factor), -high) + x * T(factor - T(factor) + factor_rest));
}

FIRST_KERNEL_FUNCTION exp2(T x) { return ex2(x); }
FIRST_KERNEL_FUNCTION exp(T x) { return ex2_of_product(x, 1.4426950408889634, 2.0355273740931033e-17); }
FIRST_KERNEL_FUNCTION exp10(T x) { return ex2_of_product(x, 3.321928094887362, 1.661617516973592e-16); }
FIRST_KERNEL_FUNCTION log2(T x) { return lg2(x); }

FIRST_KERNEL_FUNCTION scaled_lg2(T x, double factor, double factor_rest) {
    T bits = lg2(x);
    T rest = bits * T(factor - T(factor) + factor_rest);
    return fabs(bits) < infinity ? fma(bits, T(factor), rest) : bits;
}

FIRST_KERNEL_FUNCTION log(T x) { return scaled_lg2(x, ln_2, 2.3190468138462996e-17); }
FIRST_KERNEL_FUNCTION log10(T x) { return scaled_lg2(x, 0.3010299956639812, -2.8037281277851704e-18); }

FIRST_KERNEL_FUNCTION expm1(T x) {
    T half = tanh(x / 2);
    return fabs(x) < T(0.5) ? 2 * half / (1 - half) : exp(x) - 1;
}

// The last factor makes up for the rounding of `1 + x`.
FIRST_KERNEL_FUNCTION log1p(T x) {
    T sum = 1 + x;
    return sum == 1 || x == infinity ? x : log(sum) * (x / (sum - 1));
}

// Powers of two scale a number exactly. In thirds, none of them overflows before the result does.
FIRST_KERNEL_FUNCTION ldexp(T x, int exponent) {
    int limit = sizeof(T) == 4 ? 300 : 2200;
    exponent = max(-limit, min(exponent, limit));
    T third = ex2(T(exponent / 3));
    return x * third * third * ex2(T(exponent - exponent / 3 * 2));
}

FIRST_KERNEL_FUNCTION logb(T x) {
    T exponent = floor(lg2(fabs(x)));
    return ex2(exponent) > fabs(x) ? exponent - 1 : exponent;
}

FIRST_KERNEL_FUNCTION frexp(T x, int* exponent) {
    *exponent = x != 0 && fabs(x) < infinity ? int(logb(x)) + 1 : 0;
    return ldexp(x, -*exponent);
}

FIRST_KERNEL_FUNCTION modf(T x, T* whole) {
    *whole = trunc(x);
    return copysign(fabs(x) == infinity ? T(0) : x - *whole, x);
}

// A `float` has too few bits for the logarithm, and whole powers of small numbers must be exact.
FIRST_KERNEL_FUNCTION pow(T x, T y) {
    double size = fabs(x);
    double whole = size > 0 && size < infinity ? rint(lg2(size)) : 0;
    double rest = lg2(ldexp(size, -int(whole)));
    double high = unfused_product(y, whole), more = unfused_product(y, rest), sum = high + more;
    double late = sum - high;
    double lost = (high - (sum - late)) + (more - late) + fma(double(y), whole, -high) + fma(double(y), rest, -more);
    double power = fabs(sum) < infinity ? ex2(sum, lost) : ex2(y * lg2(size));
    bool is_whole = y == trunc(y);
    if (sizeof(T) == 8 && is_whole && fabs(y) <= 64) {
        double product = 1, square = size;
        for (int bit = 0; bit < 7; bit++, square *= square) product *= int(fabs(y)) >> bit & 1 ? square : 1;
        power = y > 0 ? product : product > 1e-300 && product < infinity ? 1 / product : power;
    }
    T result = is_whole && y / 2 != trunc(y / 2) ? copysign(T(power), x) : T(power);
    result = x < 0 && !is_whole && size < infinity ? new_nan(x) : result;
    return y == 0 || x == 1 || (x == -1 && fabs(y) == infinity) ? T(1) : result;
}

FIRST_KERNEL_FUNCTION cbrt(T x) {
    T root = copysign(ex2(lg2(fabs(x)) / 3), x);
    return x != 0 && fabs(x) < infinity ? root - (root - x / (root * root)) / 3 : x;
}

FIRST_KERNEL_FUNCTION hypot(T x, T y) {
    T larger = fmax(fabs(x), fabs(y));
    T scale = larger > T(0x1p50) ? T(sizeof(T) == 4 ? 0x1p-70 : larger > 0x1p400 ? 0x1p-600 : 1)
            : larger < T(0x1p-50) ? T(sizeof(T) == 4 ? 0x1p90 : larger < 0x1p-400 ? 0x1p600 : 1) : 1;
    x *= scale;
    y *= scale;
    return larger == infinity ? larger : sqrt(fma(x, x, y * y)) / scale;
}

// Takes away whole multiples of `y`, at most 2^20 of them at a time, so that each step is exact.
FIRST_KERNEL_FUNCTION fmod(T x, T y) {
    T rest = fabs(x), step = fabs(y);
    if (!(rest < infinity && step > 0)) return x != x || y != y ? x + y : new_nan(T(rest > 0));
    while (rest >= step) {
        T part = rest < step * T(0x1p20) ? step : ldexp(step, int(logb(rest) - logb(step)) - 19);
        T count = trunc(rest / part);
        rest = fma(-(fma(-count, part, rest) < 0 ? count - 1 : count), part, rest);
    }
    return copysign(rest, x);
}

FIRST_KERNEL_FUNCTION remainder(T x, T y) {
    T step = fabs(y), twice = fabs(fmod(x, 2 * step));
    T rest = twice >= step ? twice - step : twice;
    bool goes_up = 2 * rest > step || (2 * rest == step && twice >= step);
    return copysign(T(1), x) * (goes_up ? rest - step : rest);
}

FIRST_KERNEL_FUNCTION tan(T x) { return sin(x) / cos(x); }

FIRST_KERNEL_FUNCTION sinpi(T x) {
    T whole = rint(x);
    T sine = sin(T(pi) * (x - whole));
    return whole / 2 == trunc(whole / 2) ? sine : 0 - sine;
}

FIRST_KERNEL_FUNCTION cospi(T x) { return sinpi(T(0.5) - fabs(x - 2 * rint(x / 2))); }

// A rough angle, and then Newton's method on its tangent, which trebles the right digits each time.
FIRST_KERNEL_FUNCTION atan_up_to_1(T x) {
    T angle = x / (1 + T(0.28) * x * x);
    for (int step = 0; step < (sizeof(T) == 4 ? 1 : 2); step++) {
        T sine = sin(angle), cosine = cos(angle);
        T off = fma(x, cosine, -sine) / fma(x, sine, cosine);
        angle += off - off * off * off / 3;
    }
    return angle;
}

FIRST_KERNEL_FUNCTION atan2(T y, T x) {
    T across = fabs(x), up = fabs(y);
    T ratio = up == across ? T(up != 0) : up > across ? across / up : up / across;
    T angle = atan_up_to_1(ratio);
    angle = up > across ? T(pi / 2) - angle : angle;
    return copysign(copysign(T(1), x) < 0 ? T(pi) - angle : angle, y);
}

FIRST_KERNEL_FUNCTION atan(T x) { return atan2(x, T(1)); }
FIRST_KERNEL_FUNCTION asin(T x) { return atan2(x, sqrt((1 - x) * (1 + x))); }
FIRST_KERNEL_FUNCTION acos(T x) { return atan2(sqrt((1 - x) * (1 + x)), x); }

FIRST_KERNEL_FUNCTION cosh(T x) {
    T root = exp(fabs(x) / 2);
    return fabs(x) < 40 ? (exp(x) + exp(-x)) / 2 : root / 2 * root;
}

FIRST_KERNEL_FUNCTION sinh(T x) { return tanh(x) * cosh(x); }
FIRST_KERNEL_FUNCTION atanh(T x) { return copysign(log1p(2 * fabs(x) / (1 - fabs(x))) / 2, x); }

FIRST_KERNEL_FUNCTION asinh(T x) {
    T size = fabs(x);
    T angle = size > T(1e9) ? log(size) + T(ln_2) : log1p(size + x * x / (1 + sqrt(1 + x * x)));
    return copysign(angle, x);
}

FIRST_KERNEL_FUNCTION acosh(T x) {
    return x > T(1e9) ? log(x) + T(ln_2) : log1p(x - 1 + sqrt(x - 1) * sqrt(x + 1));
}

// A series of positive terms, for arguments up to 2.
FIRST_KERNEL_FUNCTION erf_near_zero(T x) {
    T sum = 1;
    for (int term = sizeof(T) == 4 ? 22 : 34; term > 0; term--) sum = 1 + sum * (2 * x * x) / T(2 * term + 1);
    return T(1.1283791670955126) * x * exp(-x * x) * sum;
}

// Laplace's continued fraction, for arguments from 1.
FIRST_KERNEL_FUNCTION erfc_far_out(T x) {
    x = x > 30 ? T(30) : x;
    T fraction = x, square = x * x;
    for (int term = sizeof(T) == 4 ? 48 : 200; term > 0; term--) fraction = x + T(term) / 2 / fraction;
    return exp(-square) * (1 - fma(x, x, -square)) * T(0.5641895835477563) / fraction;
}

FIRST_KERNEL_FUNCTION erf(T x) { return fabs(x) < 2 ? erf_near_zero(x) : copysign(1 - erfc_far_out(fabs(x)), x); }

FIRST_KERNEL_FUNCTION erfc(T x) {
    if (fabs(x) < 1) return 1 - erf_near_zero(x);
    T tail = erfc_far_out(fabs(x));
    return x < 0 ? 2 - tail : tail;
}

FIRST_KERNEL_FUNCTION normcdf(T x) { return erfc(x * T(-0.7071067811865476)) / 2; }

// Stirling's series, less its leading terms, for arguments from 16.
FIRST_KERNEL_INLINE double stirling(double x) {
    double r = 1 / (x * x);
    return 0.9189385332046728 + (1 / 12. - r * (1 / 360. - r * (1 / 1260. - r * (1 / 1680. - r / 1188)))) / x;
}

// For a positive argument. One below 16 is raised by 16, and the factors between are divided out.
FIRST_KERNEL_INLINE double positive_gamma(double x) {
    double factors = 1, raised = x < 16 ? x + 16 : fmin(x, 200.0);
    for (int step = 0; step < 16; step++) factors *= x < 16 ? x + step : 1;
    double root = pow(raised, raised / 2 - 0.25);
    double gamma = root * exp(-raised) * exp(stirling(raised)) / factors * root;
    return x != x ? x : x == trunc(x) && x < 18 ? rint(gamma) : gamma;
}

FIRST_KERNEL_FUNCTION tgamma(T x) {
    double gamma = positive_gamma(x < 0 ? 1.0 - x : x);
    return x == 0 ? 1 / x : x < 0 ? (x == trunc(x) ? new_nan(T(1)) : pi / (sinpi(double(x)) * gamma)) : gamma;
}

FIRST_KERNEL_FUNCTION lgamma(T x) {
    double size = x < 0 ? 1.0 - x : x;
    double result = size < 16 ? log(positive_gamma(size)) : (size - 0.5) * log(size) - size + stirling(size);
    return size == infinity ? size : x < 0 ? log(pi / fabs(sinpi(double(x)))) - result : result;
}

template <class Bits, class T> FIRST_KERNEL_INLINE T step_towards(T x, T y) {
    if (x != x || y != y || x == y) return x == y ? y : x + y;
    if (x == 0) return copysign(__builtin_bit_cast(T, Bits(1)), y);
    return __builtin_bit_cast(T, __builtin_bit_cast(Bits, x) + ((x < y) == (x > 0) ? 1 : -1));
}
FIRST_KERNEL_INLINE float nextafter(float x, float y) { return step_towards<int>(x, y); }
FIRST_KERNEL_INLINE double nextafter(double x, double y) { return step_towards<long long>(x, y); }
}

// Each function has a `float` form under two names, a `double` form, and one for integers. The
// templates behind them are compiled only for a source that calls them.
#define FIRST_KERNEL_FORMS(Single, Double, name, single, double_, body)                           \
    template <int = 0> FIRST_KERNEL_INLINE Single name##f single { return body; }                 \
    template <int = 0> FIRST_KERNEL_INLINE Single name single { return body; }                    \
    template <int = 0> FIRST_KERNEL_INLINE Double name double_ { return body; }
#define FIRST_KERNEL_MATHS_1(name)                                                                \
    FIRST_KERNEL_FORMS(float, double, name, (float x), (double x), __maths::name(x))              \
    FIRST_KERNEL_PROMOTE_1(name)
#define FIRST_KERNEL_MATHS_2(name)                                                                \
    FIRST_KERNEL_FORMS(float, double, name, (float x, float y), (double x, double y), __maths::name(x, y)) \
    FIRST_KERNEL_PROMOTE_2(name)
#define FIRST_KERNEL_TO_WHOLE(T, name, rounding) \
    FIRST_KERNEL_FORMS(T, T, name, (float x), (double x), (T)__maths::rounding(x))
#define FIRST_KERNEL_TEST(name, test)                                                             \
    template <int = 0> FIRST_KERNEL_INLINE bool name(float x) { return test; }                    \
    template <int = 0> FIRST_KERNEL_INLINE bool name(double x) { return test; }                   \
    FIRST_KERNEL_PROMOTE_1(name)

FIRST_KERNEL_MATHS_1(acos) FIRST_KERNEL_MATHS_1(acosh) FIRST_KERNEL_MATHS_1(asin) FIRST_KERNEL_MATHS_1(asinh)
FIRST_KERNEL_MATHS_1(atan) FIRST_KERNEL_MATHS_1(atanh) FIRST_KERNEL_MATHS_1(cbrt) FIRST_KERNEL_MATHS_1(ceil)
FIRST_KERNEL_MATHS_1(cos) FIRST_KERNEL_MATHS_1(cosh) FIRST_KERNEL_MATHS_1(cospi) FIRST_KERNEL_MATHS_1(erf)
FIRST_KERNEL_MATHS_1(erfc) FIRST_KERNEL_MATHS_1(exp) FIRST_KERNEL_MATHS_1(exp2) FIRST_KERNEL_MATHS_1(exp10)
FIRST_KERNEL_MATHS_1(expm1) FIRST_KERNEL_MATHS_1(fabs) FIRST_KERNEL_MATHS_1(floor) FIRST_KERNEL_MATHS_1(lgamma)
FIRST_KERNEL_MATHS_1(log) FIRST_KERNEL_MATHS_1(log10) FIRST_KERNEL_MATHS_1(log1p) FIRST_KERNEL_MATHS_1(log2)
FIRST_KERNEL_MATHS_1(logb) FIRST_KERNEL_MATHS_1(nearbyint) FIRST_KERNEL_MATHS_1(normcdf) FIRST_KERNEL_MATHS_1(rint)
FIRST_KERNEL_MATHS_1(round) FIRST_KERNEL_MATHS_1(rsqrt) FIRST_KERNEL_MATHS_1(sin) FIRST_KERNEL_MATHS_1(sinh)
FIRST_KERNEL_MATHS_1(sinpi) FIRST_KERNEL_MATHS_1(sqrt) FIRST_KERNEL_MATHS_1(tan) FIRST_KERNEL_MATHS_1(tanh)
FIRST_KERNEL_MATHS_1(tgamma) FIRST_KERNEL_MATHS_1(trunc)
FIRST_KERNEL_MATHS_2(atan2) FIRST_KERNEL_MATHS_2(copysign) FIRST_KERNEL_MATHS_2(fdim) FIRST_KERNEL_MATHS_2(fmax)
FIRST_KERNEL_MATHS_2(fmin) FIRST_KERNEL_MATHS_2(fmod) FIRST_KERNEL_MATHS_2(hypot) FIRST_KERNEL_MATHS_2(nextafter)
FIRST_KERNEL_MATHS_2(pow) FIRST_KERNEL_MATHS_2(remainder)
FIRST_KERNEL_TO_WHOLE(long, lrint, rint) FIRST_KERNEL_TO_WHOLE(long long, llrint, rint)
FIRST_KERNEL_TO_WHOLE(long, lround, round) FIRST_KERNEL_TO_WHOLE(long long, llround, round)
FIRST_KERNEL_TO_WHOLE(int, ilogb, logb)
FIRST_KERNEL_TEST(isnan, x != x)
FIRST_KERNEL_TEST(isinf, __maths::fabs(x) == __INFINITY__)
FIRST_KERNEL_TEST(isfinite, __maths::fabs(x) < __INFINITY__)
FIRST_KERNEL_TEST(signbit, __builtin_signbit(x))
FIRST_KERNEL_FORMS(float, double, fma, (float x, float y, float z), (double x, double y, double z), __maths::fma(x, y, z))
FIRST_KERNEL_FORMS(float, double, ldexp, (float x, int n), (double x, int n), __maths::ldexp(x, n))
FIRST_KERNEL_FORMS(float, double, scalbn, (float x, int n), (double x, int n), __maths::ldexp(x, n))
FIRST_KERNEL_FORMS(float, double, frexp, (float x, int* n), (double x, int* n), __maths::frexp(x, n))
FIRST_KERNEL_FORMS(float, double, modf, (float x, float* n), (double x, double* n), __maths::modf(x, n))
FIRST_KERNEL_FORMS(float, double, remquo, (float x, float y, int* n), (double x, double y, int* n),
                   (*n = int(fmod(rint((x - remainder(x, y)) / y), 8)), remainder(x, y)))
FIRST_KERNEL_FORMS(void, void, sincos, (float x, float* s, float* c), (double x, double* s, double* c),
                   void((*s = __maths::sin(x), *c = __maths::cos(x))))

template <int = 0> FIRST_KERNEL_INLINE float pow(float x, int y) { return __maths::pow(x, float(y)); }
FIRST_KERNEL_INLINE float nanf(const char*) { return __NAN__; }
FIRST_KERNEL_INLINE double nan(const char*) { return __NAN__; }
FIRST_KERNEL_INLINE float fdividef(float x, float y) { return x / y; }

// The fast forms, as a GPU computes them.
FIRST_KERNEL_INLINE float __expf(float x) { return __maths::ex2(x * 1.44269504f); }
FIRST_KERNEL_INLINE float __exp10f(float x) { return __maths::ex2(x * 3.32192809f); }
FIRST_KERNEL_INLINE float __log2f(float x) { return __maths::lg2(x); }
FIRST_KERNEL_INLINE float __logf(float x) { return __maths::lg2(x) * 0.693147181f; }
FIRST_KERNEL_INLINE float __log10f(float x) { return __maths::lg2(x) * 0.301029996f; }
FIRST_KERNEL_INLINE float __powf(float x, float y) { return __maths::ex2(y * __maths::lg2(x)); }
FIRST_KERNEL_INLINE float __sinf(float x) { return __maths::sin(x); }
FIRST_KERNEL_INLINE float __cosf(float x) { return __maths::cos(x); }
FIRST_KERNEL_INLINE float __tanf(float x) { return __fdividef(__sinf(x), __cosf(x)); }
FIRST_KERNEL_INLINE float __frsqrt_rn(float x) { return __maths::rsqrt(x); }
FIRST_KERNEL_INLINE void __sincosf(float x, float* s, float* c) { *s = __sinf(x), *c = __cosf(x); }
