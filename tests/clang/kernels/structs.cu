// Structs, arrays and pointers, through every memory space and kind of call.
// launch: by_value<<<1, 32>>>(counting(32), output(32), [2, 3, 4, 5])
// launch: copies<<<1, 32>>>(counting(4096), output(32), 5)
// launch: tables<<<1, 32>>>(output(32))
// launch: calls<<<1, 32>>>(output(32))
// launch: vectors<<<1, 32>>>(counting(256), output(128))
struct Settings { int scale; short steps[3]; };
struct __attribute__((packed)) Packed { char tag; int value; double weight; };
struct Large { int numbers[300]; };

__device__ __noinline__ Settings doubled(Settings settings, int which) {
    settings.steps[which] *= 2;
    return settings;
}

__global__ void by_value(const int* in, int* out, Settings settings) {
    int t = threadIdx.x;
    Settings own = doubled(settings, t % 3);
    out[t] = in[t] * settings.scale + own.steps[in[t] % 2] + settings.steps[t % 3];
}

__global__ void copies(const int* in, int* out, int length) {
    __shared__ Packed packed[32];
    int t = threadIdx.x;
    packed[t] = {char(t), in[t] * 1001, t / 4.0};
    __syncthreads();
    Large large = ((const Large*)in)[t % 8];
    large.numbers[t] = packed[31 - t].value + packed[31 - t].weight;
    char bytes[12];
    memset(bytes, t, sizeof bytes);
    memcpy(bytes + 1, &large.numbers[t], length);
    out[t] = large.numbers[(7 * t) % 300] + bytes[t % 12];
}

__constant__ float weights[4] = {0.5f, -1.0f, 0.0f, 8.0f};
__device__ int counts[100] = {1, 2, 3};
__device__ int* second = &counts[1];
__device__ const char* words[] = {"one", "three"};

__global__ void tables(int* out) {
    static const short primes[] = {2, 3, 5, 7, 11};
    int t = threadIdx.x;
    out[t] = weights[t % 4] * 10 + second[t] + words[t % 2][2] + primes[t % 5];
}

struct Shape { __device__ virtual int area(int size) const = 0; };
struct Square : Shape { __device__ int area(int size) const override { return size * size; } };
struct Strip : Shape { __device__ int area(int size) const override { return size; } };
__device__ int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

__global__ void calls(int* out) {
    int t = threadIdx.x, a = 1, b = 2;
    Square square;
    Strip strip;
    const Shape* shape = t % 2 ? (Shape*)&square : &strip;
    auto add = [&](int amount) { out[t] += amount; };
    out[t] = shape->area(t);
    for (int step = 0; step < 7 * t % 32; step++) {
        int kept = a;
        a = b;
        b = kept;
        switch (step % 5) {
            case 0: add(a);
            case 3: add(b); break;
            case 4: continue;
            default: add(fibonacci(step % 9));
        }
    }
    if (t == 3) printf("%s %d %.1f\n", words[1], out[t], t / 2.0);
}

__global__ void vectors(const float* in, float4* out) {
    __shared__ __align__(16) float tile[128];
    int t = threadIdx.x;
    float4 four = ((const float4*)in)[t];
    four.x += 1;
    ((float4*)tile)[t] = four;
    __syncthreads();
    float2 two = *(float2*)&tile[126 - 2 * t];
    for (int row = 0; row < 4; row++) {
        float4& place = out[row * 32 + t];
        place.x = two.y;
        place.y = place.x + row;
        place.z = two.x;
        place.w = place.y * four.w;
    }
}
