use first_kernel_device::*;

#[kernel]
fn roots(input: &[f32], mut out: Output<f32>, scale: f32) {
    let i = global_idx().x;
    if let Some(mine) = out.mine() {
        *mine = scale * input[i].sqrt();
    }
}
