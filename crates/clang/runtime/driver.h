// How the runtime reaches the simulator's driver.
#pragma once
#include <cuda_runtime.h>

#include <cstdint>
#include <cstdio>

// Before each call, the program's own code points this at its line. See src/whole/sites.rs.
extern "C" thread_local const char* __first_kernel_site;

// Starts the driver for this thread, tells it the site, and finds one of its functions.
void* prepare(const char* name);

inline thread_local bool is_in_the_driver;

// Calls the driver. Its error codes are also the runtime's.
template <class... Arguments> cudaError_t driver(const char* name, Arguments... arguments) {
    auto function = reinterpret_cast<cudaError_t (*)(Arguments...)>(prepare(name));
    is_in_the_driver = true;
    cudaError_t error = function(arguments...);
    is_in_the_driver = false;
    return error;
}

// Every call of the API ends here, which keeps its error for `cudaGetLastError`.
cudaError_t finish(cudaError_t error);

template <class... Arguments> cudaError_t forward(const char* name, Arguments... arguments) {
    return finish(driver(name, arguments...));
}

// Gives the driver the table of memory to watch.
void start_watching();

// The runtime is about to write there for the program.
void note_write(const void* memory, size_t bytes);

// The bytes from a host pointer to the end of its allocation, or `known` if it is not on the heap.
size_t room_at(const void* pointer, size_t known);
