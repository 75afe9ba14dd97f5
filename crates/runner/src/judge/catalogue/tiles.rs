//! Chapters 16 and 17: a block loads its data once, and works on it in shared memory.

use first_kernel_sim::Launch;

use super::{judged_on_access_too, judged_on_cost_too, shapes};
use crate::judge::case::Argument::*;
use crate::judge::case::{Array, Case, Random, Task};
use crate::judge::limits::Limit;

pub fn rotate() -> Task {
    let sizes: [[usize; 2]; 9] =
        [[1, 1], [2, 2], [3, 2], [2, 9], [32, 32], [33, 31], [31, 33], [64, 96], [100, 70]];
    let mut cases = Vec::new();
    for (seed, [width, height]) in sizes.into_iter().enumerate() {
        let image = Random::new(seed).floats_of_any_size(width * height);
        let mut rotated = Vec::new();
        for x in (0..width).rev() {
            rotated.extend(image[x..].iter().step_by(width).copied());
        }
        cases.push(Case {
            sizes: format!("width = {width}, height = {height}"),
            launch: Launch::new(cover(width, height, 32), [32, 8, 1]),
            arguments: vec![
                Input(Array::exactly(image)),
                Output(Array::exactly(rotated)),
                Int(width as i32),
                Int(height as i32),
            ],
        });
    }
    let parameters = "const float* in, float* out, int width, int height";
    Task { limits: &[Limit::NoBankConflicts], ..judged_on_access_too("rotate", parameters, cases) }
}

pub fn scan() -> Task {
    let sizes = [1, 2, 3, 10, 32, 33, 100, 256, 257, 1003];
    let mut cases = Vec::new();
    for shape @ (.., threads) in shapes::just_enough(&sizes, &[32, 64, 256]) {
        cases.extend(shapes::cases(vec![shape], |n, random| {
            let x = random.ints(n, -1_000_000..1_000_000);
            let mut totals = x.clone();
            for block in totals.chunks_mut(threads as usize) {
                for i in 1..block.len() {
                    block[i] += block[i - 1];
                }
            }
            vec![Input(Array::Ints(x)), Output(Array::Ints(totals)), Int(n as i32)]
        }));
    }
    let limits = &[Limit::Fetches(3.0), Limit::ActiveLanes(20.0), Limit::Instructions(320)];
    judged_on_cost_too("scan", "const int* in, int* out, int n", cases, limits)
}

pub fn product() -> Task {
    let sizes: [[usize; 3]; 8] = [
        [1, 1, 1],
        [2, 2, 2],
        [2, 3, 5],
        [3, 2, 17],
        [16, 16, 32],
        [17, 15, 33],
        [15, 33, 16],
        [50, 40, 35],
    ];
    let mut cases = Vec::new();
    for (seed, [m, n, k]) in sizes.into_iter().enumerate() {
        // Small whole numbers, so that every order of adding gives the same bits.
        let mut random = Random::new(seed);
        let a = random.ints(m * k, -99..100);
        let b = random.ints(k * n, -99..100);
        let term = |place: usize, i: usize| a[place / n * k + i] * b[i * n + place % n];
        let c = Vec::from_iter((0..m * n).map(|place| (0..k).map(|i| term(place, i)).sum()));
        let floats = |ints: &[i32]| Array::exactly(ints.iter().map(|&int| int as f32));
        let mut arguments = vec![Input(floats(&a)), Input(floats(&b)), Output(floats(&c))];
        arguments.extend([m, n, k].map(|side| Int(side as i32)));
        let launch = Launch::new(cover(n, m, 16), [16, 16, 1]);
        cases.push(Case { sizes: format!("m = {m}, n = {n}, k = {k}"), launch, arguments });
    }
    let parameters = "const float* a, const float* b, float* c, int m, int n, int k";
    judged_on_cost_too("product", parameters, cases, &[Limit::Fetches(10.0)])
}

fn cover(width: usize, height: usize, tile: usize) -> [u32; 3] {
    [width.div_ceil(tile) as u32, height.div_ceil(tile) as u32, 1]
}
