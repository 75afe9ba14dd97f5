// Plain code that LLVM turns into operations of its own, and CUDA's integer functions.
// launch: idioms<<<2, 32>>>(edges = [0, 1, 2, 3, 7, 127, 128, 255, 256, 32767, 32768, 65535, 65536, 0x7fffffff, 0x80000000, 0xffffffff], output(2560))
// launch: functions<<<2, 32>>>(edges, output(1536))
// launch: lanes<<<1, 64>>>(edges, output(768), zeros(12))
typedef unsigned long long Wide;

__device__ unsigned pick(const unsigned* edges, int n) { return edges[n % 16] ^ (n & 32 ? 0x5a5a0000 : 0); }

__global__ void idioms(const unsigned* edges, Wide* out) {
    int i = blockIdx.x * 32 + threadIdx.x;
    unsigned a = pick(edges, i), b = pick(edges, i * 7 / 3), n = i % 32;
    int p = a, q = b;
    Wide x = Wide(a) << 32 | b, y = Wide(b) << (i % 33);
    signed char c = a, d = b;
    unsigned char e = a, f = b;
    short s = a;
    Wide results[] = {
        a + b < a ? ~0u : a + b, a > b ? a - b : 0, Wide(max(-128, min(c + d, 127))), Wide(max(-128, min(c - d, 127))),
        Wide(min(e + f, 255)), a << n | a >> (-n & 31), a >> n | a << (-n & 31), x << n | x >> (-n & 63),
        a >> 24 | (a >> 8 & 0xff00) | (a << 8 & 0xff0000) | a << 24, Wide((p > q) - (p < q)), Wide((a > b) - (a < b)),
        a != 0 && a * b / a != b, x != 0 && x * y / x != y, Wide((long long)p + q != int(a + b)), Wide(c / (d | 1)),
        Wide(e % (f | 1)), Wide(s >> n % 16), Wide(e >> n % 8), Wide(s / 7), Wide(p % 10), x / (y | 1), Wide((long long)x >> n),
        Wide(c < d), Wide(e < f), (a & (a - 1)) == 0, Wide(p < 0 ? -(long long)p : p), Wide(float(a)), Wide((long long)double(p)),
        Wide(int(float(c))), Wide(float(e) / 2), Wide(double(x >> 12)), Wide(bool(a) + bool(b)), Wide(-int(a == b)), Wide(short(s * s)),
        Wide(isinf(__uint_as_float(a << 23)) || __uint_as_float(a << 23) == 0), Wide(!(__uint_as_float(a) < __uint_as_float(b))),
        Wide((a & 3) == 1 || (a & 3) == 2), Wide((unsigned short)(a << 8 | (a >> 8 & 255))), a & -a, x ^ x >> 33,
    };
    for (int j = 0; j < 40; j++) out[j * 64 + i] = results[j];
}

__global__ void functions(const unsigned* edges, Wide* out) {
    int i = blockIdx.x * 32 + threadIdx.x;
    unsigned a = pick(edges, i), b = pick(edges, i * 7 / 3);
    Wide x = Wide(a) << 32 | b;
    Wide results[] = {
        Wide(__popc(a)), Wide(__popcll(x)), Wide(__clz(a)), Wide(__clzll(x)), Wide(__ffs(a)), Wide(__ffsll(x)), __brev(a), __brevll(x),
        Wide(__mulhi(a, b)), __umulhi(a, b), __umul64hi(x, ~x), Wide(__mul24(a, b)), __sad(a, b, 1), __usad(a, b, 1),
        __byte_perm(a, b, i * 0x1234), __funnelshift_l(a, b, i), __funnelshift_rc(a, b, i), Wide(__hadd(int(a), int(b))),
        min(a, int(b)), Wide(__float2int_rd(int(a) / 7.0f)), __float_as_uint(__uint2float_rz(a)), __vsubus2(a, b), __vminu4(a, b),
        Wide(__dp4a(int(a), int(b), 3)),
    };
    for (int j = 0; j < 24; j++) out[j * 64 + i] = results[j];
}

__global__ void lanes(const unsigned* edges, Wide* out, unsigned* totals) {
    int t = threadIdx.x, is_same;
    unsigned a = pick(edges, t);
    Wide results[] = {
        __shfl_sync(~0u, a, t * 3, 8), __shfl_up_sync(~0u, Wide(a) << 20, 3, 16), Wide(__shfl_down_sync(~0u, a / 2.0, 5)),
        __shfl_xor_sync(~0u, a, 6), __ballot_sync(~0u, a & 2), Wide(__any_sync(~0u, a == 7)), Wide(__all_sync(~0u, a)),
        __match_any_sync(~0u, a % 3), __match_all_sync(~0u, t / 32, &is_same), Wide(__syncthreads_count(a & 4)),
        Wide(__syncthreads_and(a)), Wide(__syncthreads_or(a & 64)),
    };
    for (int j = 0; j < 12; j++) out[j * 64 + t] = results[j] + is_same;
    atomicSub(totals, a);
    atomicMin((int*)totals + 1, a);
    atomicMax(totals + 2, a);
    atomicInc(totals + 3, 9);
    atomicDec(totals + 4, 9);
    atomicXor(totals + 5, a);
    atomicOr(totals + 6, a & 0xf0f);
    atomicCAS(totals + 7, t, t + 1);
    atomicAdd((Wide*)totals + 4, a);
    atomicExch((float*)totals + 10, 2.0f);
    atomicAdd((float*)totals + 11, t);
}
