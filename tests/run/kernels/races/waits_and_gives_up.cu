// test values: tries = 500 500
// launch: try_for_a_while<<<2, 1>>>(zeros(1), output(2))
__global__ void try_for_a_while(volatile int* flag, int* tries) {
    int count = 0;
    while (*flag == 0 && count < 500) count++;
    tries[blockIdx.x] = count;
}
