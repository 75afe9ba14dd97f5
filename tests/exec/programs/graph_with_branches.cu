#include <cstdio>
__global__ void add(int* v, int by) { v[threadIdx.x] += by; }

int main() {
    int *v, host[8];
    cudaMalloc(&v, sizeof host);
    cudaMemset(v, 0, sizeof host);
    cudaStream_t trunk, branch;
    cudaEvent_t forked, joined;
    cudaStreamCreate(&trunk), cudaStreamCreate(&branch), cudaEventCreate(&forked), cudaEventCreate(&joined);
    cudaGraph_t graph;
    cudaGraphExec_t instance;
    cudaGraphCreate(&graph, 0);
    cudaStreamBeginCapture(trunk, cudaStreamCaptureModeGlobal);
    add<<<1, 8, 0, trunk>>>(v, 1);
    cudaEventRecord(forked, trunk);
    add<<<1, 4, 0, trunk>>>(v, 10);
    cudaStreamWaitEvent(branch, forked);
    add<<<1, 4, 0, branch>>>(v + 4, 100);
    cudaEventRecord(joined, branch);
    cudaStreamWaitEvent(trunk, joined);
    add<<<1, 8, 0, trunk>>>(v, 1000);
    cudaStreamEndCapture(trunk, &graph);
    size_t nodes;
    cudaGraphGetNodes(graph, nullptr, &nodes);
    cudaGraphInstantiate(&instance, graph, 0);
    for (int round = 0; round < 3; round++) cudaGraphLaunch(instance, trunk);
    cudaMemcpy(host, v, sizeof host, cudaMemcpyDeviceToHost);
    printf("%zu %d %d\n", nodes, host[0], host[7]);
}
