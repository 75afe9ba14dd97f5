// test says: the host reads through a device pointer
int main() {
    float* v;
    cudaMalloc(&v, 32); // here
    printf("%g\n", v[0]); // here
}
