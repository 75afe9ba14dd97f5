//! Launches in two dimensions.

use first_kernel_sim::Launch;

use super::{judged_on_access_too, judged_on_answer};
use crate::judge::case::Argument::{self, *};
use crate::judge::case::{Array, Case, Expected, Random, Task};

/// Width and height. The thin ones stay small: no kernel could fill a sector from them.
const SIZES: [[usize; 2]; 14] = [
    [1, 1],
    [2, 2],
    [3, 2],
    [2, 3],
    [5, 1],
    [1, 5],
    [300, 1],
    [1, 300],
    [32, 32],
    [33, 31],
    [31, 33],
    [64, 32],
    [70, 45],
    [45, 99],
];
const BLOCKS: [[u32; 2]; 5] = [[1, 1], [2, 2], [3, 5], [16, 16], [32, 8]];

pub fn times_table() -> Task {
    let cases = cases(&BLOCKS, |width, height, random| {
        let (a, b) = (random.floats(width), random.floats(height));
        let row = |&b| a.iter().map(move |&a| Expected::product(a, b));
        let table = Array::nearly(b.iter().flat_map(row));
        vec![Input(Array::exactly(a)), Input(Array::exactly(b)), Output(table)]
    });
    judged_on_answer(
        "times_table",
        "const float* a, const float* b, float* out, int width, int height",
        cases,
    )
}

pub fn mirror() -> Task {
    let cases = cases(&BLOCKS, |width, height, random| {
        let image = random.floats_of_any_size(width * height);
        let flipped = Array::exactly(image.chunks(width).flat_map(|row| row.iter().rev()).copied());
        vec![Input(Array::exactly(image)), Output(flipped)]
    });
    judged_on_answer("mirror", "const float* in, float* out, int width, int height", cases)
}

pub fn transpose() -> Task {
    let cases = cases(&[[32, 32]], |width, height, random| {
        let image = random.floats_of_any_size(width * height);
        let columns = (0..width).flat_map(|x| image[x..].iter().step_by(width));
        let transposed = Array::exactly(columns.copied());
        vec![Input(Array::exactly(image)), Output(transposed)]
    });
    judged_on_access_too("transpose", "const float* in, float* out, int width, int height", cases)
}

/// Every size, just covered by each block shape. The width and the height follow the buffers.
fn cases(
    blocks: &[[u32; 2]],
    buffers: impl Fn(usize, usize, &mut Random) -> Vec<Argument>,
) -> Vec<Case> {
    let shapes = SIZES.into_iter().flat_map(|size| blocks.iter().map(move |&block| (size, block)));
    let case = |(seed, ([width, height], [x, y])): (_, ([usize; 2], [u32; 2]))| {
        let mut arguments = buffers(width, height, &mut Random::new(seed));
        arguments.extend([Int(width as i32), Int(height as i32)]);
        let grid = [(width as u32).div_ceil(x), (height as u32).div_ceil(y), 1];
        let sizes = format!("width = {width}, height = {height}");
        Case { sizes, launch: Launch::new(grid, [x, y, 1]), arguments }
    };
    shapes.enumerate().map(case).collect()
}
