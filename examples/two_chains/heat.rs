//! Heat spreads along a rod of n points, for a thousand steps.

use first_kernel::judge::{Chain, Plan, Tolerance, with_widest_vectors};
use first_kernel::lesson;
use rayon::prelude::*;

const STEPS: usize = 1000;

pub fn chain() -> Chain<f32, f32> {
    Chain {
        name: "heat",
        file: "kernels/chains.cu",
        source: include_str!("../../kernels/chains.cu").into(),
        inputs: |n| vec![lesson::random(n, 1)],
        cpu,
        gpu,
        sizes: &[1_000, 10_000, 100_000, 1_000_000],
        tolerance: Tolerance { relative: 1e-6, absolute: 0.0 },
    }
}

// ANCHOR: plan
fn gpu(plan: &mut Plan, n: usize) {
    let scratch = [plan.scratch::<f32>(n), plan.scratch::<f32>(n)];
    let out = plan.output(n);
    let config = plan.one_thread_each(n);
    let mut now = plan.input(0);
    for step in 1..=STEPS {
        let next = if step == STEPS { out } else { scratch[step % 2] };
        plan.launch("heat", config).arg(now).arg(next).arg(n as i32);
        now = next;
    }
}
// ANCHOR_END: plan

/// Heat moves one point a step, so a piece of the rod can be worked out alone if it
/// has that many more on each side. Each piece then stays in its core's cache.
fn cpu(inputs: &[Vec<f32>], n: usize, out: &mut [f32]) {
    const PIECE: usize = 32_768;
    out.par_chunks_mut(PIECE).enumerate().for_each(|(number, piece)| {
        let first = number * PIECE;
        let start = first.saturating_sub(STEPS);
        let end = n.min(first + PIECE + STEPS);
        let mut now = inputs[0][start..end].to_vec();
        let mut next = now.clone();
        for _ in 0..STEPS {
            with_widest_vectors(
                #[inline(always)]
                || step(&now, &mut next),
            );
            std::mem::swap(&mut now, &mut next);
        }
        piece.copy_from_slice(&now[first - start..][..piece.len()]);
    });
}

#[inline(always)]
fn step(now: &[f32], next: &mut [f32]) {
    let mix = |left: f32, own: f32, right: f32| 0.5 * own + 0.25 * (left + right);
    for (point, three) in next[1..].iter_mut().zip(now.windows(3)) {
        *point = mix(three[0], three[1], three[2]);
    }
    let last = now.len() - 1;
    next[0] = mix(now[0], now[0], now[last.min(1)]);
    next[last] = mix(now[last.saturating_sub(1)], now[last], now[last]);
}
