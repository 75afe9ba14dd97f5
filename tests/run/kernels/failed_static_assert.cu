// launch: k<<<1, 1>>>()
// test exit: 1
// test says: a power of two
constexpr int BLOCK = 48;
static_assert((BLOCK & (BLOCK - 1)) == 0, "a power of two");
__global__ void k() {}
int main() { k<<<1, BLOCK>>>(); }
