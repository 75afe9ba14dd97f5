//! Chapter 15: right answers that waste the GPU.

use super::{judged_on_cost_too, shapes};
use crate::judge::case::Argument::*;
use crate::judge::case::{Array, Expected, Task};
use crate::judge::limits::Limit;

const SIZES: [usize; 9] = [1, 2, 3, 33, 255, 256, 257, 1003, 2048];
const BLOCK: usize = 256;
const ROUNDS: usize = 40;
const VOTERS: usize = 16;

fn in_whole_blocks() -> Vec<shapes::Shape> {
    shapes::just_enough(&SIZES, &[BLOCK as u32])
}

pub fn fahrenheit() -> Task {
    let cases = shapes::cases(shapes::at_least_one_thread_each(), |n, random| {
        let celsius = random.floats(n);
        let fahrenheit = Array::nearly(celsius.iter().map(|c| Expected::sum(c * 1.8, 32.0)));
        vec![Input(Array::exactly(celsius)), Output(fahrenheit), Int(n as i32)]
    });
    let parameters = "const float* celsius, float* out, int n";
    judged_on_cost_too("fahrenheit", parameters, cases, &[Limit::NoDoubles])
}

pub fn agree() -> Task {
    let cases = shapes::cases(in_whole_blocks(), |n, random| {
        let seeds = random.ints(n, i32::MIN..i32::MAX);
        let mut mixed = Vec::new();
        for (i, &seed) in seeds.iter().enumerate() {
            let mix = if i % 2 == 0 { shake } else { stir };
            mixed.push((0..ROUNDS).fold(seed as u32, |x, _| mix(x)) as i32);
        }
        vec![Input(Array::Ints(seeds)), Output(Array::Ints(mixed)), Int(n as i32)]
    });
    // The second limit keeps every thread from computing both results.
    let limits = &[Limit::ActiveLanes(28.0), Limit::Instructions(240)];
    judged_on_cost_too("mix", "const int* in, int* out, int n", cases, limits)
}

fn shake(x: u32) -> u32 {
    let x = x ^ x << 13;
    x ^ x >> 7
}

fn stir(x: u32) -> u32 {
    x.wrapping_mul(69069) ^ x >> 11
}

pub fn votes() -> Task {
    let cases = shapes::cases(in_whole_blocks(), |n, random| {
        let mut votes = random.ints(VOTERS * n, 0..4);
        // A unanimous poll overflows a tally of four bits.
        votes.iter_mut().step_by(n).for_each(|vote| *vote = n as i32 % 4);
        let most = |poll: usize| {
            let mut counts = [0; 4];
            votes.iter().skip(poll).step_by(n).for_each(|&vote| counts[vote as usize] += 1);
            counts.into_iter().fold(0, i32::max)
        };
        let winners = (0..n).map(most).collect();
        vec![Input(Array::Ints(votes)), Output(Array::Ints(winners)), Int(n as i32)]
    });
    let parameters = "const int* votes, int* most, int n";
    judged_on_cost_too("count_votes", parameters, cases, &[Limit::NoLocalMemory])
}

pub fn banks() -> Task {
    let cases = shapes::cases(in_whole_blocks(), |n, random| {
        // A full block's sum is too large for a `float` to hold exactly.
        let x = random.ints(n, -1_000_000..4_000_000);
        let sums = x.chunks(BLOCK).map(|block| block.iter().sum()).collect();
        vec![Input(Array::Ints(x)), Output(Array::Ints(sums)), Int(n as i32)]
    });
    // The second limit keeps one thread from adding up the block alone.
    let limits = &[Limit::NoBankConflicts, Limit::ActiveLanes(16.0)];
    judged_on_cost_too("block_sums", "const int* in, int* sums, int n", cases, limits)
}
