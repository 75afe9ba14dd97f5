// test error: wrong-value at c[y * cols + x] = total
// test says: element 0 of `c` (row 0, column 0) is 15.0, and should be 20.0
// test says: thread (0, 0) of block 0 writes it here
// test says: every element is wrong
// test never says: rounding
__global__ void product(const float* a, const float* b, float* c, int cols, int depth) {
    int x = threadIdx.x, y = threadIdx.y;
    float total = 0;
    for (int k = 0; k < depth; k++) total += a[y * depth + k] * b[k * depth + x];
    c[y * cols + x] = total;
}
// launch: product<<<1, (4, 2)>>>(counting(3, 2), counting(4, 3), output(4, 2), 4, 3)
// expect: c == [[20, 23, 26, 29], [56, 68, 80, 92]]
