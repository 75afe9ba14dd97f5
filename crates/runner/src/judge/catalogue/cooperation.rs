//! Chapter 11: threads that share a result.

use std::ops::Range;

use super::{judged_on_answer, shapes};
use crate::judge::case::Argument::{self, *};
use crate::judge::case::{Array, Task};

/// The heights that the exercise allows.
const LOWEST: i32 = -1_000_000;
const HIGHEST: i32 = 1_000_000;

pub fn histogram() -> Task {
    let mut cases = shapes::cases(shapes::at_least_one_thread_each(), |n, random| {
        with_counts(random.ints(n, 0..10), random.ints(10, 1..100))
    });
    // One digit throughout overflows a narrow tally, and these totals are too large for a `float`.
    cases.extend(shapes::cases(shapes::just_enough(&[1003], &[32, 1024]), |n, random| {
        let mut before = random.ints(10, 1 << 30..i32::MAX);
        before[9] = i32::MAX - n as i32;
        with_counts(vec![9; n], before)
    }));
    judged_on_answer("histogram", "const int* digits, int* counts, int n", cases)
}

fn with_counts(digits: Vec<i32>, before: Vec<i32>) -> Vec<Argument> {
    let n = digits.len() as i32;
    let mut after = before.clone();
    for &digit in &digits {
        after[digit as usize] += 1;
    }
    vec![Input(Array::Ints(digits)), InOut(Array::Ints(before), Array::Ints(after)), Int(n)]
}

pub fn peak() -> Task {
    let sizes = [1, 2, 3, 10, 31, 32, 33, 100, 255, 256, 257, 1003, 2048];
    let block_sizes = [32, 64, 128, 256];
    let mut cases = Vec::new();
    let mut add = |shape @ (.., threads): shapes::Shape, range: Range<i32>| {
        cases.extend(shapes::cases(vec![shape], |n, random| {
            with_depths(random.ints(n, range.clone()), threads)
        }));
    };
    for shape in shapes::just_enough(&sizes, &block_sizes) {
        add(shape, LOWEST..HIGHEST);
        // Where every height is negative, a spare thread's 0 would be the peak.
        add(shape, LOWEST..0);
    }
    for shape in shapes::just_enough(&[3, 257], &block_sizes) {
        // Where every height is the lowest, so would any filler above it.
        add(shape, LOWEST..LOWEST + 1);
    }
    for shape @ (.., threads) in shapes::just_enough(&[33], &block_sizes) {
        cases.extend(shapes::cases(vec![shape], |n, _| {
            with_depths([LOWEST, HIGHEST, HIGHEST - 1].repeat(n / 3), threads)
        }));
    }
    judged_on_answer("below_peak", "const int* in, int* out, int n", cases)
}

fn with_depths(heights: Vec<i32>, threads: u32) -> Vec<Argument> {
    let n = heights.len() as i32;
    let mut depths = Vec::new();
    for block in heights.chunks(threads as usize) {
        let peak = block.iter().copied().fold(i32::MIN, i32::max);
        depths.extend(block.iter().map(|height| peak - height));
    }
    vec![Input(Array::Ints(heights)), Output(Array::Ints(depths)), Int(n)]
}
