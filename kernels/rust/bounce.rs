// A kernel that shares a struct and a function with the host.

// launch: bounce<<<1, 4>>>([[1.0, 0.0], [2.0, 0.0], [3.0, 0.0]], 0.01, 100)

// ANCHOR: bounce
mod ball;

use ball::Ball;
use first_kernel_device::*;

#[kernel]
fn bounce(mut balls: Output<Ball>, seconds: f32, steps: u32) {
    if let Some(mine) = balls.mine() {
        for _ in 0..steps {
            ball::step(mine, seconds);
        }
    }
}
// ANCHOR_END: bounce
