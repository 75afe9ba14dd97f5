// test says: warning: the clock is read
// test says: say nothing about a GPU
// test exit: 0
__global__ void idle() {}
int main() {
    clock_t start = clock();
    idle<<<1, 1>>>(); // here
    printf("%d\n", clock() >= start); // here
}
