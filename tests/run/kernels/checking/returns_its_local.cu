// test error: invalid-pointer at *doubled
// test says: dangling
// launch: twice<<<1, 2>>>(output(2))
__device__ int* doubled(int x) {
    int result = 2 * x;
    int* address = &result;
    return address;
}

__global__ void twice(int* out) {
    out[threadIdx.x] = *doubled(threadIdx.x);
}
