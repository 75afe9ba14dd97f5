// Virtual functions, recursion, and a struct that holds device pointers.
#include <cstdio>
#include <new>
struct Shape { __device__ virtual int area() const = 0; };
struct Square : Shape {
    int side;
    __device__ Square(int side) : side(side) {}
    __device__ int area() const override { return side * side; }
};
struct Job { Square* shapes; int* out; };
__host__ __device__ int factorial(int n) { return n < 2 ? 1 : n * factorial(n - 1); }

__global__ void make(Job job) { new (&job.shapes[threadIdx.x]) Square(threadIdx.x); }
__global__ void measure(const Job* job) {
    const Shape& shape = job->shapes[threadIdx.x];
    job->out[threadIdx.x] = shape.area() + factorial(threadIdx.x);
}

int main() {
    Job job, *d_job;
    cudaMalloc(&job.shapes, 5 * sizeof(Square)), cudaMalloc(&job.out, 5 * sizeof(int)), cudaMalloc(&d_job, sizeof job);
    cudaMemcpy(d_job, &job, sizeof job, cudaMemcpyHostToDevice);
    make<<<1, 5>>>(job);
    measure<<<1, 5>>>(d_job);
    int* out = new int[5];
    cudaMemcpy(out, job.out, 5 * sizeof(int), cudaMemcpyDeviceToHost);
    printf("%d %d\n", out[4], 16 + factorial(4));
    delete[] out;
}
