// The system's `assert`, made to work in a kernel too. As in C, each inclusion looks at NDEBUG again.
#include_next <assert.h>

#ifdef __CUDACC__
#ifndef FIRST_KERNEL_ASSERT
#define FIRST_KERNEL_ASSERT
__attribute__((noreturn)) void __first_kernel_fail(const char* test, const char* file, unsigned line, const char* function);
FIRST_KERNEL_INLINE void __first_kernel_fail(const char* test, const char* file, unsigned line, const char* function) {
    __assertfail(test, file, line, function, 1);
}
#endif

#ifndef NDEBUG
#undef assert
#define assert(...) ((__VA_ARGS__) ? (void)0 : __first_kernel_fail(#__VA_ARGS__, __FILE_NAME__, __LINE__, __func__))
#endif
#endif
