// Maths, printing and a sum of floats: the area under a bell curve, which is 1.

// launch: bell<<<2, 32>>>(output(64), zeros(1), 0.25)

use core::f32::consts::TAU;

use first_kernel_device::*;

// ANCHOR: bell
#[kernel]
fn bell(mut heights: Output<f32>, area: &[AtomicF32], step: f32) {
    let middle = heights.len() / 2;
    for (i, height) in heights.all_mine() {
        let x = (i as f32 - middle as f32) * step;
        *height = (-x * x / 2.0).exp() / TAU.sqrt();
        area[0].fetch_add(*height * step);
        if i == middle {
            print_line!("element {i} has x = {x} and height {:.4}", *height);
        }
    }
}
// ANCHOR_END: bell
