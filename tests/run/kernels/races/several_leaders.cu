// launch: k<<<1, 64>>>(zeros(1), zeros(64))
// test error: race
// test says: several threads pass one test
__global__ void k(int* is_taken, int* is_leader) {
    if (*is_taken == 0) {
        *is_taken = 1;
        is_leader[threadIdx.x] = 1;
    }
}
