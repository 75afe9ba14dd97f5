use first_kernel_device::*;

#[kernel]
fn reverse(input: &[f32], mut out: Output<f32>) {
    let i = global_idx().x;
    if let Some(mine) = out.mine() {
        *mine = input[input.len() - 1 - i];
    }
}
