// test says: a destructor runs for each copy
struct Owner {
    int* v;
    ~Owner() { cudaFree(v); } // here
};
__global__ void set(Owner owner) { *owner.v = 1; }
int main() {
    Owner owner;
    cudaMalloc(&owner.v, 4);
    set<<<1, 1>>>(owner);
}
