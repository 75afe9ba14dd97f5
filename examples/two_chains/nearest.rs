//! For each of 256 queries, finds how far away its eight nearest of n points are.

use first_kernel::cudarc::driver::LaunchConfig;
use first_kernel::judge::{Chain, Plan, Tolerance, with_widest_vectors};
use first_kernel::lesson;
use rayon::prelude::*;

const QUERIES: usize = 256;
// These must equal the kernels' constants.
const DIMENSIONS: usize = 32;
const KEPT: usize = 8;

pub fn chain() -> Chain<f32, f32> {
    Chain {
        name: "nearest",
        file: "kernels/chains.cu",
        source: include_str!("../../kernels/chains.cu").into(),
        inputs,
        cpu,
        gpu,
        sizes: &[100, 1_000, 10_000, 100_000],
        tolerance: Tolerance { relative: 1e-5, absolute: 0.0 },
    }
}

fn inputs(n: usize) -> Vec<Vec<f32>> {
    let points = lesson::random(DIMENSIONS * n, 1);
    let queries = lesson::random(QUERIES * DIMENSIONS, 2);
    vec![points, queries]
}

// ANCHOR: plan
fn gpu(plan: &mut Plan, n: usize) {
    let points = plan.input(0);
    let queries = plan.input(1);
    let table = plan.scratch::<f32>(QUERIES * n);
    let out = plan.output(QUERIES * KEPT);
    let len = n as i32;

    let mut each_pair = plan.one_thread_each(n);
    each_pair.grid_dim.1 = QUERIES as u32;
    let mut launch = plan.launch("distances", each_pair);
    launch.arg(points).arg(queries).arg(table).arg(len);

    let warp_for_each_row = LaunchConfig {
        grid_dim: (QUERIES as u32, 1, 1),
        block_dim: (32, 1, 1),
        shared_mem_bytes: 0,
    };
    let mut launch = plan.launch("smallest", warp_for_each_row);
    launch.arg(table).arg(out).arg(len);
}
// ANCHOR_END: plan

fn cpu(inputs: &[Vec<f32>], n: usize, out: &mut [f32]) {
    let points = &inputs[0];
    let queries = inputs[1].par_chunks(DIMENSIONS);
    out.par_chunks_mut(KEPT).zip(queries).for_each(|(nearest, query)| {
        let mut distances = vec![0.0; n];
        for (coordinates, target) in points.chunks(n).zip(query) {
            with_widest_vectors(
                #[inline(always)]
                || add_squares(coordinates, *target, &mut distances),
            );
        }
        nearest.fill(f32::INFINITY);
        for distance in distances {
            if distance < nearest[KEPT - 1] {
                nearest[KEPT - 1] = distance;
                nearest.sort_by(f32::total_cmp);
            }
        }
    });
}

#[inline(always)]
fn add_squares(coordinates: &[f32], target: f32, sums: &mut [f32]) {
    for (sum, coordinate) in sums.iter_mut().zip(coordinates) {
        let difference = coordinate - target;
        *sum += difference * difference;
    }
}
