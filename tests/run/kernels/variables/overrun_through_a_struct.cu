// test error: out-of-bounds at span.data[
// test says: element 4 of `span.data`
// launch: clear<<<1, 5>>>({zeros(4), 4})
struct Span { int* data; int len; };

__global__ void clear(Span span) {
    if (threadIdx.x <= span.len) span.data[threadIdx.x] = 0;
}
