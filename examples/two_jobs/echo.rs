//! Looks for the echo of a known ping, by scoring every place in a signal.

use first_kernel::judge::{Job, Tolerance, with_widest_vectors};
use first_kernel::lesson;

/// The ping's length in samples, as in the kernel.
const PING: usize = 1000;

pub fn job() -> Job<f32, f32> {
    Job {
        name: "echo",
        file: "kernels/jobs.cu",
        source: include_str!("../../kernels/jobs.cu").into(),
        inputs: |n| vec![lesson::random(n + PING - 1, 1), lesson::random(PING, 2)],
        // ANCHOR: widest
        cpu: |inputs, first, out| {
            with_widest_vectors(
                #[inline(always)]
                || cpu(inputs, first, out),
            );
        },
        // ANCHOR_END: widest
        sizes: &[10, 100, 1_000, 10_000, 100_000, 1_000_000],
        tolerance: Tolerance { relative: 1e-5, absolute: 0.0 },
    }
}

// ANCHOR: cpu
/// Few enough scores to stay in a core's vector registers.
const TILE: usize = 64;

#[inline(always)]
fn cpu(inputs: &[Vec<f32>], first: usize, out: &mut [f32]) {
    let mut signal = &inputs[0][first..];
    let ping = &inputs[1];
    let (tiles, rest) = out.as_chunks_mut::<TILE>();
    for tile in tiles {
        let mut scores = [0.0; TILE];
        add_scores(signal, ping, &mut scores);
        *tile = scores;
        signal = &signal[TILE..];
    }
    rest.fill(0.0);
    add_scores(signal, ping, rest);
}

#[inline(always)]
fn add_scores(signal: &[f32], ping: &[f32], scores: &mut [f32]) {
    for (k, weight) in ping.iter().enumerate() {
        let samples = &signal[k..k + scores.len()];
        for (score, sample) in scores.iter_mut().zip(samples) {
            *score += sample * weight;
        }
    }
}
// ANCHOR_END: cpu
