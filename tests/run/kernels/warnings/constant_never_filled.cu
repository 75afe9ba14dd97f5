// launch: k<<<1, 2>>>(output(2))
// test warning: unfilled-constant at = gains[
// test never says: `offsets`
__constant__ float offsets[2] = {0};
__constant__ float gains[2];
__global__ void k(float* out) {
    float offset = offsets[threadIdx.x];
    out[threadIdx.x] = gains[threadIdx.x] + offset;
}
