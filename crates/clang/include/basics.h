// CUDA's keywords, and the little of C's library that NVRTC has built in.
#define __CUDACC__ 1
#define __CUDACC_RTC__ 1
#define __CUDACC_VER_MAJOR__ 12
#define __CUDACC_VER_MINOR__ 0

#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
#define __host__ __attribute__((host))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __managed__ __attribute__((device))
#define __grid_constant__
#define __forceinline__ __inline__ __attribute__((always_inline))
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))

// Its code takes the line of its call, and is never a call itself. The checking build leaves it alone.
#define FIRST_KERNEL_INLINE __device__ inline __attribute__((always_inline, no_sanitize("undefined")))
#define FIRST_KERNEL_EITHER __host__ FIRST_KERNEL_INLINE

#define NULL __null
#define __INFINITY__ __builtin_inff()
#define __NAN__ __builtin_nanf("")
#define __INTADDR__(address) ((size_t)(address))

typedef unsigned long size_t;
typedef long ptrdiff_t;
typedef long clock_t;

extern "C" {
__device__ int printf(const char* format, ...) __attribute__((format(printf, 1, 0)));
__device__ void* malloc(size_t bytes);
__device__ void free(void* memory);
__device__ void __assertfail(const char*, const char*, unsigned, const char*, size_t);
}

#ifdef NDEBUG
#define assert(...) ((void)0)
#else
#define assert(...) ((__VA_ARGS__) ? (void)0 : __assertfail(#__VA_ARGS__, __FILE_NAME__, __LINE__, __func__, 1))
#endif

FIRST_KERNEL_INLINE void* memcpy(void* to, const void* from, size_t bytes) { return __builtin_memcpy(to, from, bytes); }
FIRST_KERNEL_INLINE void* memset(void* to, int byte, size_t bytes) { return __builtin_memset(to, byte, bytes); }
FIRST_KERNEL_INLINE void* operator new(size_t, void* place) { return place; }

namespace std {
template <class T> class initializer_list {
    const T* first = nullptr;
    size_t length = 0;

public:
    constexpr size_t size() const { return length; }
    constexpr const T* begin() const { return first; }
    constexpr const T* end() const { return first + length; }
};

template <class T> struct remove_reference { typedef T type; };
template <class T> struct remove_reference<T&> { typedef T type; };
template <class T> struct remove_reference<T&&> { typedef T type; };
template <class T> constexpr typename remove_reference<T>::type&& move(T&& value) {
    return static_cast<typename remove_reference<T>::type&&>(value);
}
template <class T> constexpr T&& forward(typename remove_reference<T>::type& value) {
    return static_cast<T&&>(value);
}
}
