// launch: k<<<1, 1>>>(zeros(4))
// test exit: 2
// test says: for `float** rows`, a launch line cannot make a pointer to pointers
// test says: launch `k` from a Rust program
extern "C" __global__ void k(float** rows) { rows[0][0] = 1; }
