#include <cstdio>
#include <thread>
#include <vector>
__global__ void count(int* total, int by) { atomicAdd(total, by); }

int main() {
    std::vector<int> totals(3);
    std::vector<std::thread> workers;
    for (int id = 0; id < 3; id++) {
        workers.emplace_back([id, &totals] {
            int* total;
            cudaMalloc(&total, sizeof(int));
            cudaMemsetAsync(total, 0, sizeof(int), cudaStreamPerThread);
            for (int round = 0; round < 20; round++) count<<<2, 8, 0, cudaStreamPerThread>>>(total, id + 1);
            cudaMemcpyAsync(&totals[id], total, sizeof(int), cudaMemcpyDeviceToHost, cudaStreamPerThread);
            cudaStreamSynchronize(cudaStreamPerThread);
        });
    }
    for (auto& worker : workers) worker.join();
    printf("%d %d %d\n", totals[0], totals[1], totals[2]);
}
