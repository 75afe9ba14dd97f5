// launch: add<<<1, 1>>>(zeros(1), 2)
// launch: add<<<1, 1>>>(zeros(1))
// test values: reals = 2
// test values: wholes = 1
__global__ void add(float* reals, float amount) { *reals += amount; }
__global__ void add(int* wholes) { *wholes += 1; }
