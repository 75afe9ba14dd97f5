// Moves each pixel's colour away from its grey level. Try an amount of 0, or of -1.
extern "C" __global__ void saturate_colours(const float3* in, float3* out,
                                            int width, int height, float amount) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < width && y < height) {
        float3 pixel = in[y * width + x];
        float grey = (pixel.x + pixel.y + pixel.z) / 3;
        pixel.x = __saturatef(grey + amount * (pixel.x - grey));
        pixel.y = __saturatef(grey + amount * (pixel.y - grey));
        pixel.z = __saturatef(grey + amount * (pixel.z - grey));
        out[y * width + x] = pixel;
    }
}
