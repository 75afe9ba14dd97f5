// test says: \u{1b}[2J\u{7}shown
// launch: shout<<<1, 1>>>()
__global__ void shout() { printf("\033[2J\007shown\n"); }
