use first_kernel_device::*;

#[kernel]
fn square(input: &[f32], mut out: Output<f32>) {
    for (i, mine) in out.all_mine() {
        *mine = input[i] * input[i];
    }
}
