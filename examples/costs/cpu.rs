//! What each kernel should give. `mul_add` is an FMA, so the bits are the same.

use rayon::prelude::*;

// These must equal the kernels' constants.
pub const DIMENSIONS: usize = 32;
pub const SAMPLES: usize = 64;
const DIGITS: usize = 32;
const STEPS: usize = 256;

pub fn distances(points: &[f32], query: &[f32]) -> Vec<f32> {
    let distance = |point: &[f32]| {
        let mut sum = 0.0;
        for d in 0..DIMENSIONS {
            let difference = point[d] - query[d];
            sum = difference.mul_add(difference, sum);
        }
        sum
    };
    points.par_chunks(DIMENSIONS).map(distance).collect()
}

/// The first `run` elements walk up, the next `run` down, and so on.
pub fn walks(x: &[f32], run: usize) -> Vec<f32> {
    let walk = |i: usize| {
        let goes_up = (i / run).is_multiple_of(2);
        let (factor, term) = if goes_up { (1.001, 0.5) } else { (0.999, -0.5) };
        let mut value = x[i];
        for _ in 0..STEPS {
            value = value.mul_add(factor, term);
        }
        value
    };
    (0..x.len()).into_par_iter().map(walk).collect()
}

pub fn commonest_digits(samples: &[u32], n: usize) -> Vec<i32> {
    let commonest = |i: usize| {
        let mut counts = [0; DIGITS];
        let mut best = 0;
        for s in 0..SAMPLES {
            let digit = samples[s * n + i] as usize % DIGITS;
            counts[digit] += 1;
            best = best.max(counts[digit]);
        }
        best
    };
    (0..n).into_par_iter().map(commonest).collect()
}

pub fn settled_in_double(x: &[f32]) -> Vec<f32> {
    let settle = |&start: &f32| {
        let mut value = start;
        for _ in 0..STEPS {
            value = f64::from(value).mul_add(0.99, 0.3) as f32;
        }
        value
    };
    x.par_iter().map(settle).collect()
}

pub fn settled_in_float(x: &[f32]) -> Vec<f32> {
    let settle = |&start: &f32| {
        let mut value = start;
        for _ in 0..STEPS {
            value = value.mul_add(0.99, 0.3);
        }
        value
    };
    x.par_iter().map(settle).collect()
}
