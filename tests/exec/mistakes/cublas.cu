// test says: not simulated: cuBLAS
// test exit: 2
#include <curand.h>
#include <cublas_v2.h>
int main() {
    cublasHandle_t handle; // here
}
