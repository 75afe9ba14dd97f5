use first_kernel_device::*;

#[kernel]
fn square(mut x: Output<u32>) {
    if let Some(mine) = x.mine() {
        *mine *= *mine;
    }
}
