// `float4` and its like. Two or four elements are aligned as a whole, up to 16 bytes.
#define FIRST_KERNEL_VECTORS(name, T)                                                             \
    struct name##1 { T x; };                                                                      \
    struct __align__(2 * sizeof(T)) name##2 { T x, y; };                                          \
    struct name##3 { T x, y, z; };                                                                \
    struct __align__(sizeof(T) < 8 ? 4 * sizeof(T) : 16) name##4 { T x, y, z, w; };               \
    FIRST_KERNEL_EITHER name##1 make_##name##1(T x) { return {x}; }                               \
    FIRST_KERNEL_EITHER name##2 make_##name##2(T x, T y) { return {x, y}; }                       \
    FIRST_KERNEL_EITHER name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; }               \
    FIRST_KERNEL_EITHER name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }
FIRST_KERNEL_VECTORS(char, signed char)
FIRST_KERNEL_VECTORS(uchar, unsigned char)
FIRST_KERNEL_VECTORS(short, short)
FIRST_KERNEL_VECTORS(ushort, unsigned short)
FIRST_KERNEL_VECTORS(int, int)
FIRST_KERNEL_VECTORS(uint, unsigned)
FIRST_KERNEL_VECTORS(long, long)
FIRST_KERNEL_VECTORS(ulong, unsigned long)
FIRST_KERNEL_VECTORS(longlong, long long)
FIRST_KERNEL_VECTORS(ulonglong, unsigned long long)
FIRST_KERNEL_VECTORS(float, float)
FIRST_KERNEL_VECTORS(double, double)

struct dim3 {
    unsigned x, y, z;
    constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
    constexpr dim3(uint3 sizes) : x(sizes.x), y(sizes.y), z(sizes.z) {}
    constexpr operator uint3() const { return {x, y, z}; }
};
