// launch: sizes<<<1, 1>>>([1, 2, 3], [4, 5], [6, 7, 8], 1, output(1))
// test values: out = 37
namespace shapes {
struct Base { char tag; };
struct Heir : Base { static const int SIDES = 4; double mass; struct { short id; } inner; };
}
#pragma pack(push, 1)
struct Packed { char small; int large; };
#pragma pack(pop)
template <class T, int N> struct Cells { T at[N]; };
enum class Mode : char { Off, On };
#if __CUDA_ARCH__
typedef long long Total;
#else
typedef float Total;
#endif
__global__ void sizes(const shapes::Heir* h, const Packed* p, const Cells<float, 3>* c, Mode mode, Total* out) {
    *out = h->tag + h->mass + h->inner.id + p->small + p->large + c->at[0] + c->at[1] + c->at[2] + (int)mode;
}
