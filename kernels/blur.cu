// Each pixel becomes a weighted average of the square of pixels around it.
// `weights` has 2 * radius + 1 rows and columns. `sum` fits up to a radius of 90.
extern "C" __global__ void blur(const unsigned char* grey,
                                const unsigned char* weights, unsigned char* out,
                                int width, int height, int radius)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < width && y < height) {
        int side = 2 * radius + 1;
        int sum = 0;
        int total_weight = 0;
        for (int j = 0; j < side; j++) {
            int row = min(max(y + j - radius, 0), height - 1);
            for (int i = 0; i < side; i++) {
                int column = min(max(x + i - radius, 0), width - 1);
                int weight = weights[j * side + i];
                sum += weight * grey[row * width + column];
                total_weight += weight;
            }
        }
        out[y * width + x] = sum / total_weight;
    }
}
