// The little of C's library that NVRTC has built in.
#include <first_kernel/keywords.h>

#define __CUDACC_RTC__ 1
#define NULL __null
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
