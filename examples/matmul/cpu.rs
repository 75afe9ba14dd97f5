//! The CPU's product, against which every kernel's is checked.

use anyhow::Result;
use first_kernel::lesson;
use rayon::prelude::*;

/// `a` has rows of k elements, and `b` has rows of n.
pub fn product(a: &[f32], b: &[f32], n: usize, k: usize) -> Vec<f32> {
    let m = a.len() / k;
    let mut c = vec![0.0; m * n];
    c.par_chunks_mut(n).enumerate().for_each(|(row, sums)| {
        for i in 0..k {
            let from_a = a[row * k + i];
            let row_of_b = &b[i * n..];
            for (sum, from_b) in sums.iter_mut().zip(row_of_b) {
                *sum += from_a * from_b;
            }
        }
    });
    c
}

/// Allows for rounding alone: a kernel's FMA rounds once where the CPU rounds
/// twice. Over k terms those differences grow as the square root of k.
pub fn verify(actual: &[f32], expected: &[f32], k: usize) -> Result<()> {
    let tolerance = 2.0 * f32::EPSILON * (k as f32).sqrt();
    lesson::verify(actual, |i| {
        let is_close = (actual[i] - expected[i]).abs() <= tolerance * expected[i];
        if is_close { actual[i] } else { expected[i] }
    })
}
