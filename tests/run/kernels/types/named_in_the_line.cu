// launch: second<<<1, 2>>>(counting<Pair>(2), output(2))
// test values: out = 1 3
// test says: `bytes`: 2 × Pair
struct Pair { int first; float second; };
__global__ void second(const void* bytes, float* out) {
    out[threadIdx.x] = ((const Pair*)bytes)[threadIdx.x].second;
}
