// Allocations and copies.
#include "driver.h"

// The driver refuses to allocate no bytes, and the runtime does not.
static cudaError_t allocate(const char* name, void** memory, size_t bytes, unsigned flags) {
    if (memory) note_write(memory, sizeof *memory), *memory = nullptr;
    return memory && bytes == 0 ? cudaSuccess : forward(name, memory, bytes, flags);
}

cudaError_t cudaMemGetInfo(size_t* free, size_t* total) { return forward("cuMemGetInfo_v2", free, total); }
cudaError_t cudaMalloc(void** memory, size_t bytes) { return allocate("cuMemAlloc_v2", memory, bytes, 0); }
cudaError_t cudaMallocAsync(void** memory, size_t bytes, cudaStream_t stream) { return forward("cuMemAllocAsync", memory, bytes, stream); }
cudaError_t cudaMallocPitch(void** memory, size_t* pitch, size_t row_bytes, size_t rows) { return forward("cuMemAllocPitch_v2", memory, pitch, row_bytes, rows, 4u); }
cudaError_t cudaMallocManaged(void** memory, size_t bytes, unsigned flags) { return allocate("cuMemAllocManaged", memory, bytes, flags); }
cudaError_t cudaMallocHost(void** memory, size_t bytes, unsigned flags) { return cudaHostAlloc(memory, bytes, flags); }
cudaError_t cudaHostAlloc(void** memory, size_t bytes, unsigned flags) { return allocate("cuMemHostAlloc", memory, bytes, flags); }
cudaError_t cudaHostRegister(void* memory, size_t bytes, unsigned flags) { return forward("cuMemHostRegister_v2", memory, bytes, flags); }
cudaError_t cudaHostUnregister(void* memory) { return forward("cuMemHostUnregister", memory); }
cudaError_t cudaHostGetDevicePointer(void** device, void* host, unsigned flags) { return forward("cuMemHostGetDevicePointer_v2", device, host, flags); }
cudaError_t cudaFree(void* memory) { return forward("cuMemFree_v2", memory); }
cudaError_t cudaFreeAsync(void* memory, cudaStream_t stream) { return forward("cuMemFreeAsync", memory, stream); }
cudaError_t cudaFreeHost(void* memory) { return forward("cuMemFreeHost", memory); }

// The next three change only the speed on a GPU.
cudaError_t cudaMemPrefetchAsync(const void* memory, size_t bytes, int, cudaStream_t stream) { return forward("cuMemPrefetchAsync", memory, bytes, 0, stream); }
cudaError_t cudaMemAdvise(const void* memory, size_t bytes, cudaMemoryAdvise, int) { return cudaMemPrefetchAsync(memory, bytes, 0); }
cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void* memory, size_t bytes, unsigned flags) { return forward("cuStreamAttachMemAsync", stream, memory, bytes, flags); }

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* memory) {
    if (!attributes) return finish(cudaErrorInvalidValue);
    cudaMemoryType type = cudaMemoryTypeUnregistered;
    driver("firstKernelMemoryType", &type, memory);
    bool is_known = type != cudaMemoryTypeUnregistered;
    *attributes = {type, is_known ? 0 : -2, is_known ? (void*)memory : nullptr, type == cudaMemoryTypeDevice ? nullptr : (void*)memory};
    return cudaSuccess;
}

cudaError_t cudaMemset(void* memory, int byte, size_t bytes) { return forward("firstKernelFill", memory, unsigned(byte), bytes, cudaStream_t(0), 1u); }
cudaError_t cudaMemsetAsync(void* memory, int byte, size_t bytes, cudaStream_t stream) { return forward("firstKernelFill", memory, unsigned(byte), bytes, stream, 0u); }

cudaError_t cudaMemset2D(void* memory, size_t pitch, int byte, size_t row_bytes, size_t rows) {
    return forward("cuMemsetD2D8_v2", memory, pitch, (unsigned char)byte, row_bytes, rows);
}

cudaError_t __first_kernel_copy(void* to, size_t to_room, const void* from, size_t from_room, size_t bytes, cudaMemcpyKind kind, const cudaStream_t* stream) {
    return forward("firstKernelCopy", to, room_at(to, to_room), from, room_at(from, from_room), bytes, kind, stream ? *stream : nullptr, unsigned(!stream));
}

static cudaError_t copy_rows(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t row_bytes, size_t rows, cudaMemcpyKind kind, const cudaStream_t* stream) {
    if (row_bytes > to_pitch || row_bytes > from_pitch) {
        driver("firstKernelCheckPitch", row_bytes, to_pitch < from_pitch ? to_pitch : from_pitch);
        return finish(cudaErrorInvalidPitchValue);
    }
    for (size_t row = 0; row < rows; row++) {
        // To the driver, each row has room for no more, so that it is not taken for a copy cut short.
        char* to_row = (char*)to + row * to_pitch;
        const char* from_row = (const char*)from + row * from_pitch;
        size_t to_room = room_at(to_row, row_bytes);
        if (to_room > row_bytes) to_room = row_bytes;
        cudaError_t error = forward("firstKernelCopy", to_row, to_room, from_row, room_at(from_row, row_bytes), row_bytes, kind, stream ? *stream : nullptr, unsigned(!stream));
        if (error) return error;
    }
    return cudaSuccess;
}

cudaError_t cudaMemcpy2D(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t row_bytes, size_t rows, cudaMemcpyKind kind) {
    return copy_rows(to, to_pitch, from, from_pitch, row_bytes, rows, kind, nullptr);
}

cudaError_t cudaMemcpy2DAsync(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t row_bytes, size_t rows, cudaMemcpyKind kind, cudaStream_t stream) {
    return copy_rows(to, to_pitch, from, from_pitch, row_bytes, rows, kind, &stream);
}

cudaError_t __first_kernel_copy_to_symbol(const void* symbol, size_t offset, const void* from, size_t from_room, size_t bytes, cudaMemcpyKind kind, const cudaStream_t* stream) {
    void* to;
    if (cudaError_t error = cudaGetSymbolAddress(&to, symbol)) return error;
    return __first_kernel_copy((char*)to + offset, SIZE_MAX, from, from_room, bytes, kind, stream);
}

cudaError_t __first_kernel_copy_from_symbol(void* to, size_t to_room, const void* symbol, size_t offset, size_t bytes, cudaMemcpyKind kind, const cudaStream_t* stream) {
    void* from;
    if (cudaError_t error = cudaGetSymbolAddress(&from, symbol)) return error;
    return __first_kernel_copy(to, to_room, (char*)from + offset, SIZE_MAX, bytes, kind, stream);
}
