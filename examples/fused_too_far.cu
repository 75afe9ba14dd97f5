// launch: two_matvecs<<<2, 4>>>([1; 64], [1; 8], zeros(8), output(8))
extern "C" __global__ void two_matvecs(const float* weights, const float* x,
                                       float* middle, float* out) {
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    float sum = 0;
    for (int i = 0; i < 8; i++) {
        sum += weights[row * 8 + i] * x[i];
    }
    middle[row] = sum;
    __syncthreads();

    sum = 0;
    for (int i = 0; i < 8; i++) {
        sum += weights[row * 8 + i] * middle[i];
    }
    out[row] = sum;
}
