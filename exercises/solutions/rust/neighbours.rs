use first_kernel_device::*;

#[kernel]
fn neighbours(input: &[i32], mut out: Output<i32>) {
    let i = global_idx().x;
    if let Some(sum) = out.mine() {
        let left = if i > 0 { input[i - 1] } else { 0 };
        let right = input.get(i + 1).copied().unwrap_or(0);
        *sum = left + input[i] + right;
    }
}
