// Times and checks CUDA C++ by the rules in docs/measuring.md.
#pragma once

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <vector>

constexpr int WARM_UP_RUNS = 3;
constexpr int REPEATS = 20;
constexpr int LAUNCH_REPEATS = 2000;
constexpr int PRODUCT_REPEATS = 5;
constexpr int BATCH = 10;
// The exit code by which `cargo xtask bench` tells a wrong peer from a missing one.
constexpr int WRONG_RESULT = 42;

// Milliseconds.
using Samples = std::vector<double>;

inline void check(cudaError_t status) {
    if (status != cudaSuccess) {
        std::fprintf(stderr, "error: %s\n", cudaGetErrorString(status));
        std::exit(EXIT_FAILURE);
    }
}

// Numbers between 1 and 2, so that a zero cannot pass for a result.
inline std::vector<float> random_floats(int n, unsigned seed) {
    std::mt19937 generator(seed);
    std::vector<float> values(n);
    for (float& value : values) value = 1.0f + (generator() >> 9) * 0x1p-23f;
    return values;
}

template <class Sample> Samples collect(int repeats, Sample sample) {
    Samples samples;
    for (int run = 0; run < WARM_UP_RUNS + repeats; run++) {
        double ms = sample();
        if (run >= WARM_UP_RUNS) samples.push_back(ms);
    }
    return samples;
}

// `work` must wait for the device itself.
template <class Work> Samples by_clock(int repeats, Work work) {
    using Clock = std::chrono::steady_clock;
    return collect(repeats, [&] {
        auto start = Clock::now();
        work();
        return std::chrono::duration<double, std::milli>(Clock::now() - start).count();
    });
}

// One run ahead of the first event, then the mean of ten queued back to back.
template <class Work> Samples by_events(int repeats, Work work) {
    cudaEvent_t start, end;
    check(cudaEventCreate(&start));
    check(cudaEventCreate(&end));
    Samples samples = collect(repeats, [&] {
        work();
        check(cudaEventRecord(start));
        for (int run = 0; run < BATCH; run++) work();
        check(cudaEventRecord(end));
        check(cudaEventSynchronize(end));
        float ms = 0;
        check(cudaEventElapsedTime(&ms, start, end));
        return double{ms} / BATCH;
    });
    check(cudaEventDestroy(start));
    check(cudaEventDestroy(end));
    return samples;
}

[[noreturn]] inline void fail(const char* label, int element) {
    std::printf("%s: wrong results, from element %d\n", label, element);
    std::exit(WRONG_RESULT);
}

// A line of JSON. Call this only once the results have been checked.
inline void print(const char* label, const Samples& samples, int n) {
    std::printf(R"({"section": "%d elements", "label": "%s", "ms": [)", n, label);
    for (size_t i = 0; i < samples.size(); i++) {
        std::printf("%s%.7f", i ? ", " : "", samples[i]);
    }
    std::printf("]}\n");
}

// Checks every element of an addition, and only then prints the samples.
inline void report(const char* label, const Samples& samples, const float* a,
                   const float* b, const float* out, int n) {
    for (int i = 0; i < n; i++) {
        if (out[i] != a[i] + b[i]) fail(label, i);
    }
    print(label, samples, n);
}
