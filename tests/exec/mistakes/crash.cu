// test says: the program crashes here
int main() {
    char* text;
    cudaMalloc(&text, 8);
    return strlen(text); // here
}
