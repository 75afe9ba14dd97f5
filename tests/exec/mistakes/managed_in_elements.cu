// test says: past the end of managed memory
// test says: multiply by `sizeof`
int main() {
    float* v;
    cudaMallocManaged(&v, 100); // here
    for (int i = 0; i < 100; i++) v[i] = i; // here
}
