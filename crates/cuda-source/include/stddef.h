// `size_t`, `ptrdiff_t` and `NULL` are built into NVRTC.
#pragma once
#define offsetof(type, member) ((size_t)__INTADDR__(&((type*)0)->member))
