// launch: both<<<1, 32, 256>>>(output(32))
// test error: aliased-shared at out[threadIdx.x] =
// test says: has overwritten it through `second`
__global__ void both(float* out) {
    extern __shared__ float first[];
    extern __shared__ float second[];
    first[threadIdx.x] = 1;
    second[threadIdx.x] = 2;
    __syncthreads();
    out[threadIdx.x] = first[31 - threadIdx.x] + second[31 - threadIdx.x];
}
