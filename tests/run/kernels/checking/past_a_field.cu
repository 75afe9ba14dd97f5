// test error: out-of-bounds at position[axis]
// test says: uses index 3
// launch: lengths<<<1, 2>>>(counting(2), output(2))
struct Body {
    float position[3];
    float mass;
};

__global__ void lengths(const Body* bodies, float* out) {
    float sum = 0;
    for (int axis = 1; axis <= 3; axis++) sum += bodies[threadIdx.x].position[axis];
    out[threadIdx.x] = sum;
}
