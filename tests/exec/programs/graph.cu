#include <cstdio>
__global__ void step(long long* v, int by) { v[threadIdx.x] = v[threadIdx.x] * by + threadIdx.x; }

int main() {
    long long *device, *host;
    cudaStream_t stream;
    cudaStreamCreate(&stream);
    cudaMallocAsync(&device, 32, stream);
    cudaMallocHost(&host, 32);
    cudaMemsetAsync(device, 0, 32, stream);
    cudaGraph_t graph;
    cudaGraphExec_t instance;
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    for (int by = 2; by <= 3; by++) step<<<1, 4, 0, stream>>>(device, by);
    cudaMemcpyAsync(host, device, 32, cudaMemcpyDeviceToHost, stream);
    cudaStreamEndCapture(stream, &graph);
    cudaGraphInstantiate(&instance, graph, NULL, NULL, 0);
    for (int round = 0; round < 3; round++) {
        cudaGraphLaunch(instance, stream);
        cudaStreamSynchronize(stream);
        printf("%lld\n", host[3]);
    }
    cudaGraphExecDestroy(instance), cudaGraphDestroy(graph), cudaFreeAsync(device, stream);
}
