// test values: y.values = 3 12
// test values: twice = 6 24
// launch: rows<<<1, 2>>>({counting(3, 2), {2, 3}}, {output(2), nullptr})
// launch: rows<<<1, 2>>>({[[0, 2, 4], [6, 8, 10]], 2, 3}, {twice = output(2), nullptr})
// expect: y.values == [3, 12]
struct Shape { int rows, columns; };
struct Matrix { const float* data; Shape shape; };
struct Vector { float* values; Vector* next; };

__global__ void rows(Matrix m, Vector y) {
    float sum = 0;
    for (int c = 0; c < m.shape.columns; c++) sum += m.data[threadIdx.x * m.shape.columns + c];
    if (!y.next) y.values[threadIdx.x] = sum;
}
