// launch: even_odd<<<1, 8>>>(counting(8))
extern "C" __global__ void even_odd(int* numbers) {
    int i = threadIdx.x;
    int x = numbers[i];
    if (x % 2 == 0) {
        x = x / 2;
        printf("thread %d halved its number: %d\n", i, x);
    } else {
        x = x * 3;
        printf("thread %d tripled its number: %d\n", i, x);
    }
    numbers[i] = x;
}
