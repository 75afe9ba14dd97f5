// Several small numbers in one word.
#include <first_kernel/dot_products.h>

// Each byte, or each half, of a word by itself. `a` and `b` are such parts, as `int`s.
#define FIRST_KERNEL_PARTS(name, Part, value)                                                     \
    FIRST_KERNEL_INLINE unsigned name(unsigned left, unsigned right) {                            \
        unsigned all = 0, most = (1 << 8 * sizeof(Part)) - 1;                                     \
        for (int start = 0; start < 32; start += 8 * sizeof(Part)) {                              \
            int a = (Part)(left >> start), b = (Part)(right >> start);                                \
            all |= (value & most) << start;                                                       \
        }                                                                                         \
        return all;                                                                               \
    }
#define FIRST_KERNEL_PARTWISE(name, value) \
    FIRST_KERNEL_PARTS(name##4, unsigned char, value) FIRST_KERNEL_PARTS(name##2, unsigned short, value)
FIRST_KERNEL_PARTWISE(__vadd, (a + b))
FIRST_KERNEL_PARTWISE(__vsub, (a - b))
FIRST_KERNEL_PARTWISE(__vaddus, min(a + b, int(most)))
FIRST_KERNEL_PARTWISE(__vsubus, max(a - b, 0))
FIRST_KERNEL_PARTWISE(__vminu, min(a, b))
FIRST_KERNEL_PARTWISE(__vmaxu, max(a, b))

