// Both the host and the kernel in bounce.rs compile this file.

// ANCHOR: ball
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ball {
    pub height: f32,
    pub speed: f32,
}

/// Moves a ball on by `seconds`.
pub fn step(ball: &mut Ball, seconds: f32) {
    ball.speed -= 9.81 * seconds;
    ball.height += ball.speed * seconds;
    if ball.height < 0.0 {
        ball.height = -ball.height;
        ball.speed *= -0.9;
    }
}
// ANCHOR_END: ball
