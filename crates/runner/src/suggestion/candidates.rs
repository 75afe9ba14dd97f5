//! The launches that are worth a trial, the likeliest first.

use first_kernel_types::{Layout, Number};

use super::known::Known;
use crate::signature::Takes;

/// The program's own grid is kept up to this many threads.
const MOST_THREADS: u64 = 1 << 14;
/// In a smaller grid, an integer over this is taken for a size, and is made smaller too.
const LARGEST_SETTING: f64 = 64.0;
/// For a width, a height and the like.
const SIDE: u32 = 8;
const SHARED_BYTES_A_THREAD: u32 = 32;

const BLOCKS: [&[[u32; 3]]; 3] = [
    &[[32, 1, 1], [64, 1, 1], [128, 1, 1], [256, 1, 1], [512, 1, 1], [1024, 1, 1], [16, 1, 1]],
    &[[4, 4, 1], [8, 8, 1], [16, 16, 1], [32, 32, 1], [32, 8, 1]],
    &[[4, 4, 4], [8, 8, 8]],
];

#[derive(Clone, PartialEq)]
pub struct Candidate {
    pub grid: [u32; 3],
    pub block: [u32; 3],
    pub shared_bytes: u32,
    /// For each parameter that is no buffer, its argument.
    pub values: Vec<Option<String>>,
    pub fill: Fill,
}

/// What the buffers hold that the kernel reads.
#[derive(Clone, Copy, PartialEq)]
pub enum Fill {
    /// Integers may be used as indices, so no two are the same.
    Counting,
    /// Or they may choose among a few bins.
    Small,
    Zeros,
}

pub fn all(known: &Known, has_dynamic_shared: bool) -> Vec<Candidate> {
    let blocks = known
        .block
        .as_ref()
        .map_or(BLOCKS[known.signature.kernel.dimensions - 1], std::slice::from_ref);
    let mut ranked = Vec::new();
    for (block_rank, &block) in blocks.iter().enumerate() {
        let generous = SHARED_BYTES_A_THREAD.saturating_mul(threads(block) as u32);
        let shared_bytes =
            known.shared_bytes.unwrap_or(if has_dynamic_shared { generous } else { 0 });
        for (grid_rank, grid) in grids(known, block).into_iter().enumerate() {
            for (size_rank, values) in values(known, grid, block).into_iter().enumerate() {
                for (fill_rank, fill) in
                    [Fill::Counting, Fill::Small, Fill::Zeros].into_iter().enumerate()
                {
                    let rank = block_rank + 4 * (grid_rank + size_rank + fill_rank);
                    ranked.push((
                        rank,
                        Candidate { grid, block, shared_bytes, values: values.clone(), fill },
                    ));
                }
            }
        }
    }
    ranked.sort_by_key(|(rank, _)| *rank);
    ranked.into_iter().map(|(_, candidate)| candidate).collect()
}

pub fn threads(sizes: [u32; 3]) -> u64 {
    sizes.into_iter().map(u64::from).fold(1, u64::saturating_mul)
}

fn grids(known: &Known, block: [u32; 3]) -> Vec<[u32; 3]> {
    let two = [0, 1, 2].map(|axis| if axis < known.signature.kernel.dimensions { 2 } else { 1 });
    match known.grid {
        Some(own) if threads(own).saturating_mul(threads(block)) <= MOST_THREADS => vec![own],
        Some(own) => vec![own.map(|size| size.min(2))],
        // One block would hide a mistake that the program's own launch makes.
        None if known.is_from_the_program => vec![two],
        None => vec![two, [1; 3]],
    }
}

fn values(known: &Known, grid: [u32; 3], block: [u32; 3]) -> Vec<Vec<Option<String>>> {
    let is_own_grid = known.grid == Some(grid);
    let with_size = |size: u32, keeps_all: bool| {
        let parameters = known.signature.parameters.iter().zip(&known.values);
        Vec::from_iter(parameters.map(|(parameter, own)| {
            let Takes::Value(layout) = &parameter.takes else { return None };
            let is_integer = !layout.fields[0].number.is_float();
            Some(
                match own.filter(|own| keeps_all || !is_integer || own.real() <= LARGEST_SETTING) {
                    Some(own) if is_integer => (own.real() as i128).to_string(),
                    Some(own) => format!("{:?}", own.real() as f32),
                    None => made_up(layout, size),
                },
            )
        }))
    };
    let along_x = grid[0].saturating_mul(block[0]);
    // One size is taken for a length, and several for a width, a height and the like.
    let sizes =
        with_size(1, false).iter().zip(with_size(2, false)).filter(|(a, b)| **a != *b).count();
    let is_a_length = sizes == 1 || known.signature.kernel.dimensions > 1;
    let guesses =
        if is_a_length { [along_x, block[0], SIDE, 1] } else { [SIDE, along_x, block[0], 1] };
    let mut all = Vec::from_iter(is_own_grid.then(|| with_size(guesses[0], true)));
    for values in guesses.map(|size| with_size(size, false)) {
        if !all.contains(&values) {
            all.push(values);
        }
    }
    all
}

fn made_up(layout: &Layout, size: u32) -> String {
    let mut numbers = Vec::new();
    for field in &layout.fields {
        numbers.push(match field.number {
            Number::Bool => "true".into(),
            ty if ty.is_float() => "2.0".into(),
            ty if ty.bytes() == 1 => size.min(SIDE).to_string(),
            _ => size.to_string(),
        });
    }
    if numbers.len() == 1 { numbers.concat() } else { format!("{{{}}}", numbers.join(", ")) }
}
