// test says: All 7 `expect` comments hold
#define LAST 6
extern "C" __global__ void twice(float* a) { a[threadIdx.x] *= 2; }
extern "C" __global__ void add_itself(float* a) { a[threadIdx.x] += a[threadIdx.x]; }
// expect: that this comment is prose
// launch: twice<<<1, 4>>>(v = counting(4))
// expect: v == [0, 2, 4, 6]
// expect: v[3] == LAST
// launch: twice<<<1, 4>>>(v)
// expect: v[1] == [4, 8.00001] within 1e-5
// launch: twice<<<1, 4>>>(random(4, seed = 7))
// launch: add_itself<<<1, 4>>>(random(2, 2, 1..2, seed = 7))
// expect: a == a#2
// launch: twice<<<1, 2>>>(odd = [NAN, INFINITY, 0])
// expect: odd == [NAN, INFINITY, -0.0]
// launch: twice<<<1, 4>>>(none = zeros(4))
// expect: none == 0
// expect: none == zeros(4)
// test bits may differ: NaN
