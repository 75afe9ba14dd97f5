// launch: mandelbrot<<<(14, 9), (16, 16)>>>(output(210, 130), 210, 130)

// Each thread paints one pixel, by how soon z = z * z + c runs away.
extern "C" __global__ void mandelbrot(uchar3* picture, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height) return;

    // To zoom in, try a span of 0.5 around (-0.75, 0.2).
    float span = 3.8f;
    float c_real = -0.6f + span * (x - width / 2) / width;
    float c_imaginary = 0.0f + span * (y - height / 2) / width;

    float real = 0.0f;
    float imaginary = 0.0f;
    int steps = 0;
    while (steps < 40 && real * real + imaginary * imaginary < 4.0f) {
        float next_real = real * real - imaginary * imaginary + c_real;
        imaginary = 2.0f * real * imaginary + c_imaginary;
        real = next_real;
        steps++;
    }

    int glow = steps < 40 ? steps : 0;
    int red = min(255, glow * glow);
    int green = min(230, 12 * glow);
    int blue = min(160, 25 + 22 * glow);
    picture[y * width + x] = make_uchar3(red, green, blue);
}
