#pragma once
#include <stdint.h>

// Keep in step with `Particle` in mod.rs.
struct Particle {
    float position;
    float speed;
    uint32_t bounces;
};
