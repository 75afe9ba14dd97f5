// Kernels and variables. Before `main`, clang's code registers those of each file here.
#include <map>
#include <vector>

#include "driver.h"

namespace {

// What clang passes. In place of machine code it has the path of the file's PTX.
struct FatBinary {
    int magic, version;
    const char* path;
};

struct Module {
    const char* path;
    void* handle;
};

struct Symbol {
    Module* module;
    const char* name;
    void* handle;
    size_t bytes;
};

struct Configuration {
    dim3 grid, block;
    size_t shared_bytes;
    cudaStream_t stream;
};

// By the address of the host's stub, or of its copy of the variable.
std::map<const void*, Symbol>& symbols() {
    static auto* all = new std::map<const void*, Symbol>;
    return *all;
}

thread_local std::vector<Configuration> configurations;

void* function_of(const void* kernel) {
    auto found = symbols().find(kernel);
    return found == symbols().end() ? nullptr : found->second.handle;
}

cudaError_t find_variable(const void* address, Symbol* symbol) {
    auto found = symbols().find(address);
    if (found == symbols().end() || !found->second.bytes) {
        driver("firstKernelNoSymbol");
        return finish(cudaErrorInvalidSymbol);
    }
    *symbol = found->second;
    return cudaSuccess;
}

}  // namespace

extern "C" {

Module* __cudaRegisterFatBinary(FatBinary* binary) { return new Module{binary->path, nullptr}; }
void __cudaUnregisterFatBinary(Module*) {}

void __cudaRegisterFunction(Module* module, const void* stub, char*, const char* name) { symbols()[stub] = {module, name, nullptr, 0}; }

void __cudaRegisterVar(Module* module, const void* variable, char*, const char* name, int, size_t bytes) {
    symbols()[variable] = {module, name, nullptr, bytes};
    driver("firstKernelVariable", module->path, name, variable, bytes);
}

void __cudaRegisterFatBinaryEnd(Module* module) {
    driver("firstKernelLoad", &module->handle, module->path);
    for (auto& [address, symbol] : symbols()) {
        if (symbol.module != module) continue;
        if (symbol.bytes) driver("cuModuleGetGlobal_v2", &symbol.handle, nullptr, module->handle, symbol.name);
        else driver("cuModuleGetFunction", &symbol.handle, module->handle, symbol.name);
    }
}

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes, cudaStream_t stream) {
    configurations.push_back({grid, block, shared_bytes, stream});
    return 0;
}

unsigned __cudaPopCallConfiguration(dim3* grid, dim3* block, size_t* shared_bytes, cudaStream_t* stream) {
    Configuration last = configurations.back();
    configurations.pop_back();
    *grid = last.grid, *block = last.block, *shared_bytes = last.shared_bytes, *stream = last.stream;
    return 0;
}

}  // extern "C"

cudaError_t cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments, size_t shared_bytes, cudaStream_t stream) {
    void* function = function_of(kernel);
    if (!function) return finish(cudaErrorInvalidDeviceFunction);
    unsigned shared = shared_bytes < UINT32_MAX ? shared_bytes : UINT32_MAX;
    return forward("cuLaunchKernel", function, grid.x, grid.y, grid.z, block.x, block.y, block.z, shared, stream, arguments, nullptr);
}

cudaError_t cudaGetSymbolAddress(void** memory, const void* address) {
    Symbol symbol;
    if (cudaError_t error = find_variable(address, &symbol)) return error;
    *memory = symbol.handle;
    return cudaSuccess;
}

cudaError_t cudaGetSymbolSize(size_t* bytes, const void* address) {
    Symbol symbol;
    if (cudaError_t error = find_variable(address, &symbol)) return error;
    *bytes = symbol.bytes;
    return cudaSuccess;
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* kernel) {
    int values[10];
    for (int number = 0; number < 10; number++) {
        if (cudaError_t error = forward("cuFuncGetAttribute", &values[number], number, function_of(kernel))) return error;
    }
    *attributes = {size_t(values[1]), size_t(values[2]), size_t(values[3]), values[0], values[4], values[5], values[6], values[7], values[8], values[9]};
    return cudaSuccess;
}

cudaError_t cudaFuncSetAttribute(const void* kernel, cudaFuncAttribute attribute, int value) { return forward("cuFuncSetAttribute", function_of(kernel), attribute, value); }
cudaError_t cudaFuncSetCacheConfig(const void* kernel, cudaFuncCache config) { return forward("cuFuncSetCacheConfig", function_of(kernel), config); }

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* kernel, int threads, size_t shared_bytes) {
    return forward("cuOccupancyMaxActiveBlocksPerMultiprocessor", blocks, function_of(kernel), threads, shared_bytes);
}

cudaError_t cudaOccupancyMaxPotentialBlockSize(int* blocks, int* threads, const void* kernel, size_t shared_bytes, int limit) {
    return forward("cuOccupancyMaxPotentialBlockSize", blocks, threads, function_of(kernel), nullptr, shared_bytes, limit);
}
