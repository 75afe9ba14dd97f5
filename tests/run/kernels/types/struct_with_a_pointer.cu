// launch: first<<<1, 1>>>(zeros(1))
// test exit: 2
// test says: a launch line cannot make a struct that has pointers
// test never says: float4
struct Span { float* start; int len; };
__global__ void first(Span* span) { span->start[0] = span->len; }
