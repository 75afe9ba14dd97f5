// test says: thread 7 triples 7
// launch: even_odd<<<1, 8>>>(counting(8))
extern "C" __global__ void even_odd(int* numbers) {
    int i = threadIdx.x;
    int x = numbers[i];
    if (x % 2 == 0) {
        printf("thread %d halves %d\n", i, x);
        x = x / 2;
    } else {
        printf("thread %d triples %d\n", i, x);
        x = x * 3;
    }
    numbers[i] = x;
}
