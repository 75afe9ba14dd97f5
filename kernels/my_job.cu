// Yours to change, together with examples/my_job.rs, whose plan launches it. Add as
// many kernels as your job needs.
extern "C" __global__ void my_job(const float* a, const float* b,
                                  float* out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        out[i] = expf(-a[i]) * sinf(b[i]);
    }
}
