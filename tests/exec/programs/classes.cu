#include <algorithm>
#include <cmath>
#include <iomanip>
#include <iostream>
#include <memory>
#include <numeric>
#include <stdexcept>
#include <string>
#include <vector>
using namespace std;

template <typename T> class DeviceArray {
    unique_ptr<T, decltype(&cudaFree)> memory{nullptr, cudaFree};
    size_t count;

public:
    explicit DeviceArray(const vector<T>& values) : count(values.size()) {
        T* raw;
        if (cudaMalloc(&raw, count * sizeof(T)) != cudaSuccess) throw runtime_error("no memory");
        memory.reset(raw);
        cudaMemcpy(raw, values.data(), count * sizeof(T), cudaMemcpyHostToDevice);
    }
    T* get() { return memory.get(); }
    vector<T> read() const {
        vector<T> values(count);
        cudaMemcpy(&values[0], memory.get(), count * sizeof(T), cudaMemcpyDeviceToHost);
        return values;
    }
};

struct Clamp {
    double most;
    __host__ __device__ double operator()(double x) const { return min(std::sqrt(std::abs(x)), most); }
};
struct Square { template <class T> __device__ T operator()(T x) const { return x * x; } };

namespace kernels {
template <typename T, typename F> __global__ void map(T* values, int n, F f) {
    if (threadIdx.x < n) values[threadIdx.x] = f(values[threadIdx.x]);
}
}

int main() try {
    vector<int> ints(6);
    iota(ints.begin(), ints.end(), -2);
    DeviceArray<int> a(ints);
    DeviceArray<double> b({-4, 2, 100});
    kernels::map<<<1, 32>>>(a.get(), 6, Square{});
    kernels::map<double><<<dim3(1), dim3(32, 1)>>>(b.get(), 3, Clamp{5});
    auto squares = a.read();
    sort(squares.begin(), squares.end());
    for (int x : squares) cout << to_string(x) + " ";
    for (double x : b.read()) cout << fixed << setprecision(4) << x << " ";
    throw logic_error("caught");
} catch (const exception& error) {
    cout << error.what() << endl;
}
