// The part of CUDA's runtime API that the simulator has. It also keeps the names that CUDA 13 dropped.
#pragma once
#define __CUDA_RUNTIME_H__
#define __CUDA_RUNTIME_API_H__
#define CUDART_VERSION 13000
#define CUDA_VERSION 13000
#include <driver_types.h>
#include <vector_types.h>

// The bytes from a pointer to the end of its variable, if the compiler can tell.
#define FIRST_KERNEL_SIZED const __attribute__((pass_object_size(0)))
#define FIRST_KERNEL_ROOM(pointer) __builtin_object_size(pointer, 0)

extern "C" {
cudaError_t cudaGetLastError();
cudaError_t cudaPeekAtLastError();
const char* cudaGetErrorName(cudaError_t error);
const char* cudaGetErrorString(cudaError_t error);

cudaError_t cudaDriverGetVersion(int* version);
cudaError_t cudaRuntimeGetVersion(int* version);
cudaError_t cudaGetDeviceCount(int* count);
cudaError_t cudaGetDevice(int* device);
cudaError_t cudaSetDevice(int device);
cudaError_t cudaChooseDevice(int* device, const cudaDeviceProp* wanted);
cudaError_t cudaSetDeviceFlags(unsigned flags);
cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device);
cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device);
cudaError_t cudaDeviceCanAccessPeer(int* can, int device, int peer);
cudaError_t cudaDeviceGetLimit(size_t* value, cudaLimit limit);
cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value);
cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache* config);
cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache config);
cudaError_t cudaDeviceGetSharedMemConfig(cudaSharedMemConfig* config);
cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig config);
cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest);
cudaError_t cudaDeviceSynchronize();
cudaError_t cudaThreadSynchronize();
cudaError_t cudaDeviceReset();
cudaError_t cudaThreadExit();
cudaError_t cudaProfilerStart();
cudaError_t cudaProfilerStop();

cudaError_t cudaMemGetInfo(size_t* free, size_t* total);
cudaError_t cudaMalloc(void** memory, size_t bytes);
cudaError_t cudaMallocAsync(void** memory, size_t bytes, cudaStream_t stream);
cudaError_t cudaMallocPitch(void** memory, size_t* pitch, size_t row_bytes, size_t rows);
cudaError_t cudaMallocManaged(void** memory, size_t bytes, unsigned flags = cudaMemAttachGlobal);
cudaError_t cudaMallocHost(void** memory, size_t bytes, unsigned flags = 0);
cudaError_t cudaHostAlloc(void** memory, size_t bytes, unsigned flags);
cudaError_t cudaHostRegister(void* memory, size_t bytes, unsigned flags);
cudaError_t cudaHostUnregister(void* memory);
cudaError_t cudaHostGetDevicePointer(void** device, void* host, unsigned flags);
cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* memory);
cudaError_t cudaFree(void* memory);
cudaError_t cudaFreeAsync(void* memory, cudaStream_t stream);
cudaError_t cudaFreeHost(void* memory);
cudaError_t cudaMemPrefetchAsync(const void* memory, size_t bytes, int device, cudaStream_t stream = 0);
cudaError_t cudaMemAdvise(const void* memory, size_t bytes, cudaMemoryAdvise advice, int device);
cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void* memory, size_t bytes = 0, unsigned flags = cudaMemAttachSingle);
cudaError_t cudaMemset(void* memory, int byte, size_t bytes);
cudaError_t cudaMemsetAsync(void* memory, int byte, size_t bytes, cudaStream_t stream = 0);
cudaError_t cudaMemset2D(void* memory, size_t pitch, int byte, size_t row_bytes, size_t rows);
cudaError_t cudaMemcpy2D(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t row_bytes, size_t rows, cudaMemcpyKind kind);
cudaError_t cudaMemcpy2DAsync(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t row_bytes, size_t rows, cudaMemcpyKind kind, cudaStream_t stream = 0);
cudaError_t cudaGetSymbolAddress(void** memory, const void* symbol);
cudaError_t cudaGetSymbolSize(size_t* bytes, const void* symbol);

cudaError_t cudaStreamCreate(cudaStream_t* stream);
cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags);
cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int priority);
cudaError_t cudaStreamGetPriority(cudaStream_t stream, int* priority);
cudaError_t cudaStreamDestroy(cudaStream_t stream);
cudaError_t cudaStreamSynchronize(cudaStream_t stream);
cudaError_t cudaStreamQuery(cudaStream_t stream);
cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags = 0);
cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void* data, unsigned flags);
cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data);
cudaError_t cudaEventCreate(cudaEvent_t* event, unsigned flags = 0);
cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags);
cudaError_t cudaEventDestroy(cudaEvent_t event);
cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream = 0);
cudaError_t cudaEventSynchronize(cudaEvent_t event);
cudaError_t cudaEventQuery(cudaEvent_t event);
cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end);

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode);
cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph);
cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status);
cudaError_t cudaGraphCreate(cudaGraph_t* graph, unsigned flags);
cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count);
cudaError_t cudaGraphInstantiate(cudaGraphExec_t* executable, cudaGraph_t graph, unsigned long long flags = 0);
cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* executable, cudaGraph_t graph, unsigned long long flags = 0);
cudaError_t cudaGraphUpload(cudaGraphExec_t executable, cudaStream_t stream);
cudaError_t cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t stream);
cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable);
cudaError_t cudaGraphDestroy(cudaGraph_t graph);

cudaError_t cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments, size_t shared_bytes = 0, cudaStream_t stream = 0);
cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* kernel);
cudaError_t cudaFuncSetAttribute(const void* kernel, cudaFuncAttribute attribute, int value);
cudaError_t cudaFuncSetCacheConfig(const void* kernel, cudaFuncCache config);
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* kernel, int threads, size_t shared_bytes);
cudaError_t cudaOccupancyMaxPotentialBlockSize(int* blocks, int* threads, const void* kernel, size_t shared_bytes = 0, int limit = 0);

// clang turns `<<< >>>` into this, and `cudaLaunchKernel`.
unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes = 0, cudaStream_t stream = 0);

// A null `stream` means that the copy waits.
cudaError_t __first_kernel_copy(void* to, size_t to_room, const void* from, size_t from_room, size_t bytes, cudaMemcpyKind kind, const cudaStream_t* stream);
cudaError_t __first_kernel_copy_to_symbol(const void* symbol, size_t offset, const void* from, size_t from_room, size_t bytes, cudaMemcpyKind kind, const cudaStream_t* stream);
cudaError_t __first_kernel_copy_from_symbol(void* to, size_t to_room, const void* symbol, size_t offset, size_t bytes, cudaMemcpyKind kind, const cudaStream_t* stream);
}

inline cudaError_t cudaMemcpy(void* FIRST_KERNEL_SIZED to, const void* FIRST_KERNEL_SIZED from, size_t bytes, cudaMemcpyKind kind) {
    return __first_kernel_copy(to, FIRST_KERNEL_ROOM(to), from, FIRST_KERNEL_ROOM(from), bytes, kind, nullptr);
}
inline cudaError_t cudaMemcpyAsync(void* FIRST_KERNEL_SIZED to, const void* FIRST_KERNEL_SIZED from, size_t bytes, cudaMemcpyKind kind, cudaStream_t stream = 0) {
    return __first_kernel_copy(to, FIRST_KERNEL_ROOM(to), from, FIRST_KERNEL_ROOM(from), bytes, kind, &stream);
}

// A symbol is given as the variable itself, or as its address in a `const void*`.
template <class T> const void* __first_kernel_symbol(const T& variable) { return (const void*)&variable; }
template <> inline const void* __first_kernel_symbol(const void* const& address) { return address; }

template <class T> cudaError_t cudaMemcpyToSymbol(const T& symbol, const void* FIRST_KERNEL_SIZED from, size_t bytes, size_t offset = 0, cudaMemcpyKind kind = cudaMemcpyHostToDevice) {
    return __first_kernel_copy_to_symbol(__first_kernel_symbol<T>(symbol), offset, from, FIRST_KERNEL_ROOM(from), bytes, kind, nullptr);
}
template <class T> cudaError_t cudaMemcpyToSymbolAsync(const T& symbol, const void* FIRST_KERNEL_SIZED from, size_t bytes, size_t offset = 0, cudaMemcpyKind kind = cudaMemcpyHostToDevice, cudaStream_t stream = 0) {
    return __first_kernel_copy_to_symbol(__first_kernel_symbol<T>(symbol), offset, from, FIRST_KERNEL_ROOM(from), bytes, kind, &stream);
}
template <class T> cudaError_t cudaMemcpyFromSymbol(void* FIRST_KERNEL_SIZED to, const T& symbol, size_t bytes, size_t offset = 0, cudaMemcpyKind kind = cudaMemcpyDeviceToHost) {
    return __first_kernel_copy_from_symbol(to, FIRST_KERNEL_ROOM(to), __first_kernel_symbol<T>(symbol), offset, bytes, kind, nullptr);
}
template <class T> cudaError_t cudaMemcpyFromSymbolAsync(void* FIRST_KERNEL_SIZED to, const T& symbol, size_t bytes, size_t offset = 0, cudaMemcpyKind kind = cudaMemcpyDeviceToHost, cudaStream_t stream = 0) {
    return __first_kernel_copy_from_symbol(to, FIRST_KERNEL_ROOM(to), __first_kernel_symbol<T>(symbol), offset, bytes, kind, &stream);
}
template <class T> cudaError_t cudaGetSymbolAddress(void** memory, const T& symbol) { return cudaGetSymbolAddress(memory, (const void*)&symbol); }
template <class T> cudaError_t cudaGetSymbolSize(size_t* bytes, const T& symbol) { return cudaGetSymbolSize(bytes, (const void*)&symbol); }

// These take a pointer of any type.
template <class T> cudaError_t cudaMalloc(T** memory, size_t bytes) { return cudaMalloc((void**)memory, bytes); }
template <class T> cudaError_t cudaMallocAsync(T** memory, size_t bytes, cudaStream_t stream) { return cudaMallocAsync((void**)memory, bytes, stream); }
template <class T> cudaError_t cudaMallocPitch(T** memory, size_t* pitch, size_t row_bytes, size_t rows) { return cudaMallocPitch((void**)memory, pitch, row_bytes, rows); }
template <class T> cudaError_t cudaMallocManaged(T** memory, size_t bytes, unsigned flags = cudaMemAttachGlobal) { return cudaMallocManaged((void**)memory, bytes, flags); }
template <class T> cudaError_t cudaMallocHost(T** memory, size_t bytes, unsigned flags = 0) { return cudaMallocHost((void**)memory, bytes, flags); }
template <class T> cudaError_t cudaHostAlloc(T** memory, size_t bytes, unsigned flags) { return cudaHostAlloc((void**)memory, bytes, flags); }
template <class T> cudaError_t cudaHostGetDevicePointer(T** device, void* host, unsigned flags) { return cudaHostGetDevicePointer((void**)device, host, flags); }

// These take a kernel of any type.
template <class T> cudaError_t cudaLaunchKernel(T* kernel, dim3 grid, dim3 block, void** arguments, size_t shared_bytes = 0, cudaStream_t stream = 0) {
    return cudaLaunchKernel((const void*)kernel, grid, block, arguments, shared_bytes, stream);
}
template <class T> cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, T* kernel) { return cudaFuncGetAttributes(attributes, (const void*)kernel); }
template <class T> cudaError_t cudaFuncSetAttribute(T* kernel, cudaFuncAttribute attribute, int value) { return cudaFuncSetAttribute((const void*)kernel, attribute, value); }
template <class T> cudaError_t cudaFuncSetCacheConfig(T* kernel, cudaFuncCache config) { return cudaFuncSetCacheConfig((const void*)kernel, config); }
template <class T> cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, T* kernel, int threads, size_t shared_bytes) {
    return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, (const void*)kernel, threads, shared_bytes);
}
template <class T> cudaError_t cudaOccupancyMaxPotentialBlockSize(int* blocks, int* threads, T* kernel, size_t shared_bytes = 0, int limit = 0) {
    return cudaOccupancyMaxPotentialBlockSize(blocks, threads, (const void*)kernel, shared_bytes, limit);
}

// CUDA 11's form of this call, and CUDA 13's of the next two.
inline cudaError_t cudaGraphInstantiate(cudaGraphExec_t* executable, cudaGraph_t graph, cudaGraphNode_t*, char*, size_t) {
    return cudaGraphInstantiate(executable, graph);
}
inline cudaError_t cudaMemPrefetchAsync(const void* memory, size_t bytes, cudaMemLocation place, unsigned, cudaStream_t stream = 0) {
    return cudaMemPrefetchAsync(memory, bytes, place.type == cudaMemLocationTypeDevice ? place.id : cudaCpuDeviceId, stream);
}
inline cudaError_t cudaMemAdvise(const void* memory, size_t bytes, cudaMemoryAdvise advice, cudaMemLocation place) {
    return cudaMemAdvise(memory, bytes, advice, place.id);
}
