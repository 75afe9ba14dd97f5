// Loading the driver, errors, and the device.
#include "driver.h"

#include <csignal>
#include <cstdlib>
#include <initializer_list>

#ifdef _WIN32
#include <windows.h>
static void* open_driver() { return LoadLibraryA("cuda.dll"); }
static void* find(void* library, const char* name) { return (void*)GetProcAddress((HMODULE)library, name); }
#else
#include <dlfcn.h>
#ifdef __APPLE__
static void* open_driver() { return dlopen("libcuda.dylib", RTLD_NOW); }
#else
static void* open_driver() { return dlopen("libcuda.so", RTLD_NOW); }
#endif
static void* find(void* library, const char* name) { return dlsym(library, name); }
#endif

thread_local const char* __first_kernel_site;
static thread_local cudaError_t last_error;

static void* open_or_exit() {
    void* library = open_driver();
    if (!library || !find(library, "firstKernelAt")) {
        fputs("error: the simulator's driver could not be loaded\n", stderr);
        _Exit(2);
    }
    return library;
}

// If the driver cannot be called, the access is made again, and ends the program.
static void on_crash(int number) {
    signal(number, SIG_DFL);
    if (!is_in_the_driver) driver("firstKernelCrash");
}

void* prepare(const char* name) {
    static void* library = open_or_exit();
    static thread_local bool has_context;
    if (!has_context) {
        has_context = true;
        void* context = nullptr;
        start_watching();
        signal(SIGSEGV, on_crash);
        driver("cuDevicePrimaryCtxRetain", &context, 0);
        driver("cuCtxSetCurrent", context);
        // The driver learns the line where the program ends.
        [[maybe_unused]] static int once = atexit([] { driver("cuInit", 0u); });
    }
    // Kernels' output and reports must follow what the host has printed.
    fflush(stdout);
    reinterpret_cast<void (*)(const char*)>(find(library, "firstKernelAt"))(__first_kernel_site);
    return find(library, name);
}

cudaError_t finish(cudaError_t error) {
    if (error != cudaSuccess && error != cudaErrorNotReady) {
        last_error = error;
        driver("firstKernelFailed", cudaGetErrorName(error));
    }
    return error;
}

cudaError_t cudaPeekAtLastError() {
    if (last_error != cudaSuccess) driver("firstKernelErrorRead");
    return last_error;
}

cudaError_t cudaGetLastError() {
    cudaError_t error = cudaPeekAtLastError();
    last_error = cudaSuccess;
    return error;
}

#define NAME(name, number, text) if (error == name) return #name;
#define TEXT_OF(name, number, text) if (error == name) return text;
const char* cudaGetErrorName(cudaError_t error) { FIRST_KERNEL_ERRORS(NAME) return "unrecognized error code"; }
const char* cudaGetErrorString(cudaError_t error) { FIRST_KERNEL_ERRORS(TEXT_OF) return "unrecognized error code"; }

template <class T> static cudaError_t give(T* result, T value) {
    if (!result) return finish(cudaErrorInvalidValue);
    *result = value;
    return cudaSuccess;
}

cudaError_t cudaDriverGetVersion(int* version) { return forward("cuDriverGetVersion", version); }
cudaError_t cudaRuntimeGetVersion(int* version) { return give(version, CUDART_VERSION); }
cudaError_t cudaGetDeviceCount(int* count) { return forward("cuDeviceGetCount", count); }
cudaError_t cudaGetDevice(int* device) { return give(device, 0); }
cudaError_t cudaSetDevice(int device) { return forward("cuDeviceGet", &device, device); }
cudaError_t cudaChooseDevice(int* device, const cudaDeviceProp*) { return give(device, 0); }
cudaError_t cudaSetDeviceFlags(unsigned flags) { return forward("cuCtxSetFlags", flags); }
cudaError_t cudaDeviceCanAccessPeer(int* can, int, int) { return give(can, 0); }
cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) { return forward("cuDeviceGetAttribute", value, attribute, device); }
cudaError_t cudaDeviceGetLimit(size_t* value, cudaLimit limit) { return forward("cuCtxGetLimit", value, limit); }
cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) { return forward("cuCtxSetLimit", limit, value); }
cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache* config) { return forward("cuCtxGetCacheConfig", config); }
cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache config) { return forward("cuCtxSetCacheConfig", config); }
cudaError_t cudaDeviceGetSharedMemConfig(cudaSharedMemConfig* config) { return give(config, cudaSharedMemBankSizeFourByte); }
cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig) { return cudaSuccess; }
cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) { return forward("cuCtxGetStreamPriorityRange", least, greatest); }
cudaError_t cudaDeviceSynchronize() { return forward("cuCtxSynchronize"); }
cudaError_t cudaThreadSynchronize() { return cudaDeviceSynchronize(); }
cudaError_t cudaProfilerStart() { return forward("cuProfilerStart"); }
cudaError_t cudaProfilerStop() { return forward("cuProfilerStop"); }

// It waits, but leaves the buffers.
cudaError_t cudaDeviceReset() {
    driver("cuCtxSynchronize");
    return cudaSuccess;
}
cudaError_t cudaThreadExit() { return cudaDeviceReset(); }

static int attribute(int number) {
    int value = 0;
    driver("cuDeviceGetAttribute", &value, number, 0);
    return value;
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
    if (!properties) return finish(cudaErrorInvalidValue);
    *properties = {};
    if (cudaError_t error = forward("cuDeviceGetName", properties->name, int(sizeof properties->name), device)) return error;
    driver("cuDeviceGetUuid", &properties->uuid, device);
    driver("cuDeviceTotalMem_v2", &properties->totalGlobalMem, device);
    for (int axis : {0, 1, 2}) {
        properties->maxThreadsDim[axis] = attribute(cudaDevAttrMaxBlockDimX + axis);
        properties->maxGridSize[axis] = attribute(cudaDevAttrMaxGridDimX + axis);
    }
#define FILL(Type, name, which) properties->name = attribute(cudaDevAttr##which);
    FIRST_KERNEL_PROPERTIES(FILL)
    return cudaSuccess;
}

void __first_kernel_fail(const char* test, const char* file, unsigned line, const char* function) {
    fflush(stdout);
    fprintf(stderr, "%s:%u: %s: Assertion `%s' failed.\n", file, line, function, test);
    abort();
}

// nvcc gives the host these, and zig's headers may declare them for a C library that lacks them.
extern "C" __attribute__((weak)) float rsqrtf(float x) { return 1 / __builtin_sqrtf(x); }
extern "C" __attribute__((weak)) double rsqrt(double x) { return 1 / __builtin_sqrt(x); }
