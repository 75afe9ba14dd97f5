// launch: last<<<1, 2>>>(counting(2))
// test values: rows = 0 1 2 3 4 -1 6 7 8 9 10 -1
constexpr int SIDES = 1 + 2;
struct Row { float cells[SIDES][2]; };
__device__ int pack(int a) { return -a; }
__global__ void last(Row* rows) {
    if (SIDES == 3) rows[threadIdx.x].cells[2][1] = pack(1);
}
