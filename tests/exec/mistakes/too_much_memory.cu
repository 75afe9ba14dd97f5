// test says: no room for 8589934592 more bytes
// test exit: 2
int main() {
    void* v;
    return cudaMalloc(&v, size_t(8) << 30) ? 3 : 0; // here
}
