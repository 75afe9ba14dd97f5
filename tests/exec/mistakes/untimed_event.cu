// test says: keeps no time
int main() {
    cudaEvent_t event;
    float ms;
    cudaEventCreateWithFlags(&event, cudaEventDisableTiming); // here
    cudaEventRecord(event), cudaEventSynchronize(event);
    cudaEventElapsedTime(&ms, event, event); // here
}
