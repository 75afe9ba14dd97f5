// The host's own use of memory and clocks. clang puts a call to these before each load and store.
#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <map>
#include <mutex>
#include <new>

#include "driver.h"

namespace {

// The driver writes this table, and judges each access that falls in it. See its runtime/watch.rs.
enum : uint64_t { READ = 1, WRITE = 2, READ_OF_POISON = 4, COPY = 8, FREE = 16 };
constexpr unsigned char POISON = 0xAB;
struct Watch { uint64_t start, end, accesses; };
struct Table { uint64_t count, lowest, highest; Watch watches[128]; } table;

bool is_poison(uintptr_t address, size_t bytes) {
    const unsigned char* first = (const unsigned char*)address;
    return std::all_of(first, first + bytes, [](unsigned char byte) { return byte == POISON; });
}

__attribute__((noinline)) void check(uintptr_t address, size_t bytes, uint64_t access) {
    for (uint64_t index = 0; index < table.count; index++) {
        Watch watch = table.watches[index];
        if (address >= watch.end || address + bytes <= watch.start) continue;
        if (watch.accesses & access || (watch.accesses & READ_OF_POISON && access == READ && is_poison(address, bytes))) {
            driver("firstKernelTouch", address, bytes, unsigned(access));
            return;
        }
    }
}

inline void touch(uintptr_t address, size_t bytes, uint64_t access) {
    // No host address is near zero, or has these bits. Every device address has them.
    if (address - 4096 >= uintptr_t(1) << 59) driver("firstKernelTouch", address, bytes, unsigned(access));
    else if (address < table.highest && address + bytes > table.lowest) check(address, bytes, access);
}

// The map's own nodes must not come back here through `new`.
template <class T> struct Plain {
    typedef T value_type;
    Plain() = default;
    template <class U> Plain(Plain<U>) {}
    T* allocate(size_t count) { return (T*)malloc(count * sizeof(T)); }
    void deallocate(T* memory, size_t) { free(memory); }
    bool operator==(Plain) const { return true; }
    bool operator!=(Plain) const { return false; }
};

struct Heap {
    std::mutex turn;
    std::map<uintptr_t, size_t, std::less<>, Plain<std::pair<const uintptr_t, size_t>>> sizes;
};

// It is never destroyed, because other destructors free memory.
Heap& heap() {
    static Heap* only = new (malloc(sizeof(Heap))) Heap;
    return *only;
}

void* remember(void* memory, size_t bytes) {
    std::lock_guard<std::mutex> lock(heap().turn);
    if (memory) heap().sizes[uintptr_t(memory)] = bytes;
    return memory;
}

void forget(void* memory) {
    std::unique_lock<std::mutex> lock(heap().turn);
    auto block = heap().sizes.extract(uintptr_t(memory));
    lock.unlock();
    // As after a write, what a download left there no longer matters.
    if (block) touch(uintptr_t(memory), block.mapped(), WRITE);
    else if (memory) driver("firstKernelTouch", memory, size_t(1), unsigned(WRITE | FREE));
}

}  // namespace

void start_watching() { driver("firstKernelStart", &table); }

void note_write(const void* memory, size_t bytes) { touch(uintptr_t(memory), bytes, WRITE); }

size_t room_at(const void* pointer, size_t known) {
    std::lock_guard<std::mutex> lock(heap().turn);
    auto block = heap().sizes.upper_bound(uintptr_t(pointer));
    if (block == heap().sizes.begin()) return known;
    --block;
    size_t offset = uintptr_t(pointer) - block->first;
    return offset < block->second ? block->second - offset : known;
}

extern "C" {

#define ACCESSES(bytes) \
    void __first_kernel_load##bytes##_noabort(uintptr_t address) { touch(address, bytes, READ); } \
    void __first_kernel_store##bytes##_noabort(uintptr_t address) { touch(address, bytes, WRITE); }
ACCESSES(1) ACCESSES(2) ACCESSES(4) ACCESSES(8) ACCESSES(16)
void __first_kernel_loadN_noabort(uintptr_t address, size_t bytes) { touch(address, bytes, READ); }
void __first_kernel_storeN_noabort(uintptr_t address, size_t bytes) { touch(address, bytes, WRITE); }

// The pass and the C++ library also call these.
void __asan_handle_no_return() {}
void __sanitizer_annotate_contiguous_container() {}
void __sanitizer_annotate_double_ended_contiguous_container() {}

void* __first_kernel_memset(void* to, int byte, size_t bytes) {
    if (bytes) touch(uintptr_t(to), bytes, WRITE);
    return memset(to, byte, bytes);
}

void* __first_kernel_memmove(void* to, const void* from, size_t bytes) {
    if (bytes) touch(uintptr_t(from), bytes, COPY), touch(uintptr_t(to), bytes, WRITE);
    return memmove(to, from, bytes);
}

void* __first_kernel_memcpy(void* to, const void* from, size_t bytes) { return __first_kernel_memmove(to, from, bytes); }

void* __first_kernel_malloc(size_t bytes) { return remember(malloc(bytes), bytes); }
void* __first_kernel_calloc(size_t count, size_t each) { return remember(calloc(count, each), count * each); }
void* __first_kernel_realloc(void* memory, size_t bytes) { return forget(memory), remember(realloc(memory, bytes), bytes); }
void __first_kernel_free(void* memory) { forget(memory), free(memory); }

void __first_kernel_clock() { driver("firstKernelClock"); }

}  // extern "C"

// The other forms of these call these.
__attribute__((weak)) void* operator new(size_t bytes) {
    void* memory = __first_kernel_malloc(bytes ? bytes : 1);
    return memory ? memory : throw std::bad_alloc();
}
__attribute__((weak)) void operator delete(void* memory) noexcept { __first_kernel_free(memory); }
