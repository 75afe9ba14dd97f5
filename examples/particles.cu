// launch: fall_structs<<<4, 256>>>(random(1024), 1024)
// launch: fall_arrays<<<4, 256>>>(random(1024), 1024)

// Both kernels lower 1,024 particles. Compare their sectors in the profile.
struct Particle {
    float x, y, height, mass;
};

extern "C" __global__ void fall_structs(Particle* particles, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        particles[i].height -= 0.5f;
    }
}

extern "C" __global__ void fall_arrays(float* heights, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        heights[i] -= 0.5f;
    }
}
