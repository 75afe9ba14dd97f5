#include "particle.h"

// Moves each particle STEPS times. It turns round whenever it is outside 0 to WALL.
template <int STEPS>
__global__ void drift(Particle* particles, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;

    Particle p = particles[i];
    for (int step = 0; step < STEPS; step++) {
        p.position += p.speed;
        if (p.position < 0 || p.position > WALL) {
            p.speed = -p.speed;
            p.bounces++;
        }
    }
    particles[i] = p;
}
