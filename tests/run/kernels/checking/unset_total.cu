// test error: unset-value at total +=
// test never says: never written
// launch: row_totals<<<1, 8>>>(counting(24), output(8))
__global__ void row_totals(const int* table, int* totals) {
    int total;
    for (int column = 0; column < 3; column++) total += table[3 * threadIdx.x + column];
    totals[threadIdx.x] = total;
}
