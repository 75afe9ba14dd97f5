// The host's lines come first, because a kernel's output is shown only at a wait.
#include <stdio.h>
__global__ void greet(int round) { printf("round %d, thread %d\n", round, threadIdx.x); }
__global__ void list() {
    if (threadIdx.x == 0) printf("threads:");
    printf(" %d", threadIdx.x);
    if (threadIdx.x == 0) printf("\n");
}
int main() {
    greet<<<1, 3>>>(1);
    printf("launched\n");
    cudaDeviceSynchronize();
    list<<<1, 4>>>();
    greet<<<1, 1>>>(2);
    cudaDeviceReset();
    printf("done\n");
}
