// launch: flower<<<250, 256>>>(output(320, 200), 320, 200)
extern "C" __global__ void flower(uchar3* picture, int width, int height) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < width * height) {
        int row = i / width;
        int column = i % width;

        // Where is this pixel, seen from the centre?
        float x = column - width / 2;
        float y = row - height / 2;
        float distance = sqrtf(x * x + y * y);
        float angle = atan2f(y, x);

        // The petals are the spaces between two sets of spirals.
        float twist = 1.2f * sqrtf(distance);
        float petal = sinf(twist + 4 * angle) * sinf(twist - 6.5f * angle);
        float light = sqrtf(fabsf(petal)) * expf(-distance * distance / 16000);

        int red = 25 + 230 * light;
        int green = 10 + 245 * light * expf(-distance / 70);
        int blue = 50 + 100 * light;
        picture[i] = make_uchar3(red, green, blue);
    }
}
