// C++ computes `sqrt(2)` and `pow(x, 2.0)` in `double`. NVRTC lacks the overloads that say so.
#pragma once
namespace first_kernel {
// Only a built-in number has `promoted`, so a call with a `half` is left alone.
template <class T, bool = __is_class(T), class = decltype(T() * 1.0)> struct number {};
template <class T> struct number<T, false, double> { typedef double promoted; };
}
#define FIRST_KERNEL_PROMOTE_1(name)                                                            \
    template <class A, class = typename first_kernel::number<A>::promoted>                      \
    __device__ auto name(A a) -> decltype(name(0.0)) { return name(double(a)); }
#define FIRST_KERNEL_PROMOTE_2(name)                                                            \
    template <class A, class B, class = typename first_kernel::number<A>::promoted,             \
              class = typename first_kernel::number<B>::promoted>                               \
    __device__ double name(A a, B b) { return name(double(a), double(b)); }
