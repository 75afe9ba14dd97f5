// test says: undeclared identifier 'cudaMaloc'
int main() {
    float* v;
    cudaMaloc(&v, 4); // here
}
