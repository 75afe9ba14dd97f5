// The host fills each chunk while the earlier ones are in flight.
#include <cstdio>
__global__ void shift(int* v, int by) { v[blockIdx.x * blockDim.x + threadIdx.x] += by; }

int main() {
    const int chunks = 4, chunk = 96, bytes = chunk * sizeof(int);
    int *host, *device, least, greatest, priority;
    cudaMallocHost(&host, chunks * bytes);
    cudaMalloc(&device, chunks * bytes);
    cudaDeviceGetStreamPriorityRange(&least, &greatest);
    cudaStream_t streams[chunks];
    for (int s = 0; s < chunks; s++) {
        cudaStreamCreateWithPriority(&streams[s], cudaStreamNonBlocking, s % 2 ? greatest : least);
        for (int i = 0; i < chunk; i++) host[s * chunk + i] = i;
        cudaMemcpyAsync(device + s * chunk, host + s * chunk, bytes, cudaMemcpyHostToDevice, streams[s]);
        shift<<<3, 32, 0, streams[s]>>>(device + s * chunk, 1000 * s);
        cudaMemcpyAsync(host + s * chunk, device + s * chunk, bytes, cudaMemcpyDeviceToHost, streams[s]);
    }
    cudaStreamGetPriority(streams[1], &priority);
    printf("%d\n", priority == greatest && greatest < least);
    for (int s = 0; s < chunks; s++) {
        if (s % 2) cudaStreamSynchronize(streams[s]);
        else while (cudaStreamQuery(streams[s]) == cudaErrorNotReady) {}
        printf("%d\n", host[s * chunk + chunk - 1]);
        cudaStreamDestroy(streams[s]);
    }
    cudaFreeHost(host);
}
