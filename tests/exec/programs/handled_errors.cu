// Each error is read, so none is a finding.
#include <cstdio>
__global__ void idle() {}
__device__ int variable;
void show(const char* what, cudaError_t error) { printf("%s: %s, %s\n", what, cudaGetErrorName(error), cudaGetErrorString(error)); }

int main() {
    int host[8] = {}, *device, *huge;
    float ms;
    cudaMalloc(&device, 16);
    show("huge", cudaMalloc(&huge, size_t(1) << 50));
    show("kept", cudaPeekAtLastError());
    show("taken", cudaGetLastError());
    show("cleared", cudaGetLastError());
    show("nothing", cudaMalloc(&huge, 0));
    show("too long", cudaMemcpy(device, host, 32, cudaMemcpyHostToDevice));
    show("download as upload", cudaMemcpy(host, device, 16, cudaMemcpyHostToDevice));
    show("upload as download", cudaMemcpy(device, host, 16, cudaMemcpyDeviceToHost));
    show("null", cudaMemcpy(nullptr, host, 16, cudaMemcpyHostToDevice));
    show("fill the host", cudaMemset(host, 0, 16));
    show("no symbol", cudaMemcpyToSymbol(host, host, 4));
    show("past a symbol", cudaMemcpyToSymbol(variable, host, 8));
    show("pitch", cudaMemcpy2D(device, 4, host, 8, 8, 2, cudaMemcpyHostToDevice));
    show("device", cudaSetDevice(99));
    idle<<<1, 1200>>>();
    show("wait", cudaDeviceSynchronize());
    show("large block", cudaGetLastError());
    idle<<<0, 1>>>();
    show("no blocks", cudaGetLastError());
    idle<<<1, 1, 1 << 20>>>();
    show("shared", cudaGetLastError());
    cudaEvent_t event;
    cudaEventCreate(&event);
    show("not recorded", cudaEventElapsedTime(&ms, event, event));
    show("free the host", cudaFree(host));
    show("free", cudaFree(device));
    show("free again", cudaFree(device));
    show("freed", cudaMemcpy(host, device, 16, cudaMemcpyDeviceToHost));
}
