// test error: wrong-value
// test says: is 9007199254740993, and should be 9007199254740992
__global__ void bump(long long* v) { *v += 1; }
// launch: bump<<<1, 1>>>([9007199254740992])
// expect: v == [9007199254740992]
