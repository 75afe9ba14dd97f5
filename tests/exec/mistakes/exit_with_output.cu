// test says: no wait for a kernel's output
__global__ void greet() { printf("hello\n"); }
int main() {
    greet<<<1, 2>>>(); // here
    return 0; // here
}
