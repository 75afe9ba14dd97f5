// launch: add<<<1, 4>>>(x = counting(4), [10; 4], x)
// launch: add<<<1, 4>>>(x, x, output(4))
// test says: elements of `a`
// test never says: Not 
// test values: x = 10 11 12 13
// test values: out = 20 22 24 26
__global__ void add(const int* a, const int* b, int* out) {
    out[threadIdx.x] = a[threadIdx.x] + b[threadIdx.x];
}
