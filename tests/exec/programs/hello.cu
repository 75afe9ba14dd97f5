// The host's lines come first, because a kernel's output is shown only at a wait.
#include <stdio.h>
__global__ void greet(int round) { printf("round %d, thread %d\n", round, threadIdx.x); }
int main() {
    greet<<<1, 3>>>(1);
    printf("launched\n");
    cudaDeviceSynchronize();
    greet<<<1, 1>>>(2);
    cudaDeviceReset();
    printf("done\n");
}
