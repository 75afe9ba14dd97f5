#pragma once

// Keep in step with `Particle` in mod.rs.
struct Particle {
    float position;
    float speed;
    uint32_t bounces;
};
