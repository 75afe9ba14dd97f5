// CUB 3 cuts a key's digits out with `bmsk`. The values follow from the PTX manual.
// launch: fields<<<1, 6>>>([1, 4, 28, 32, 0, 33], [2, 0, 8, 4, 32, 36], clamped = output(6), wrapped = output(6), extended = output(6))
// test values: clamped = 6 0 4026531840 0 4294967295 0
// test values: wrapped = 6 0 4026531840 15 0 30
// test values: extended = -2 0 -102 -6 410 410
__global__ void fields(const unsigned* start, const unsigned* length, unsigned* clamped, unsigned* wrapped, int* extended) {
    int i = threadIdx.x;
    asm("bmsk.clamp.b32 %0, %1, %2;" : "=r"(clamped[i]) : "r"(start[i]), "r"(length[i]));
    asm("bmsk.wrap.b32 %0, %1, %2;" : "=r"(wrapped[i]) : "r"(start[i]), "r"(length[i]));
    asm("szext.clamp.s32 %0, %1, %2;" : "=r"(extended[i]) : "r"(0x19a), "r"(length[i]));
}
