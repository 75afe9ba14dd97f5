//! Awkward sizes, and the launch shapes to try them in.

use first_kernel_sim::Launch;

use crate::judge::case::{Argument, Case, Random};

/// Elements, blocks, and threads in a block.
pub type Shape = (usize, u32, u32);

const SIZES: [usize; 13] = [1, 2, 3, 6, 10, 31, 32, 33, 100, 255, 256, 257, 1003];
const BLOCK_SIZES: [u32; 6] = [1, 4, 32, 100, 256, 1024];
/// Past the end of a 16-bit index, and more blocks than fit in a byte.
const LARGE: usize = 70_001;

/// Each size in blocks of each size, as few as cover it.
pub fn just_enough(sizes: &[usize], block_sizes: &[u32]) -> Vec<Shape> {
    let shapes = |&n: &usize| {
        block_sizes.iter().map(move |&threads| (n, (n as u32).div_ceil(threads), threads))
    };
    sizes.iter().flat_map(shapes).collect()
}

/// Just enough blocks, and also two more than that.
pub fn at_least_one_thread_each() -> Vec<Shape> {
    let enough = just_enough(&SIZES, &BLOCK_SIZES);
    let small = enough.iter().filter(|&&(n, _, threads)| n <= 257 && threads <= 100);
    let too_many = small.map(|&(n, blocks, threads)| (n, blocks + 2, threads)).collect();
    [enough, too_many, just_enough(&[2048], &[1024]), just_enough(&[LARGE], &[256])].concat()
}

/// No thread is spare.
pub fn exactly_one_thread_each() -> Vec<Shape> {
    let shapes =
        |blocks: u32| BLOCK_SIZES.map(|threads| ((blocks * threads) as usize, blocks, threads));
    [1, 2, 3, 7].into_iter().flat_map(shapes).chain([(300 * 256, 300, 256)]).collect()
}

/// From one thread for the whole array to far more threads than elements.
pub fn any_number_of_threads() -> Vec<Shape> {
    let grids = [(1, 1), (1, 4), (2, 1), (3, 4), (2, 32), (7, 100), (2, 1024)];
    let shapes = |n| grids.map(|(blocks, threads)| (n, blocks, threads));
    SIZES.into_iter().flat_map(shapes).chain([(LARGE, 3, 64)]).collect()
}

/// A one-dimensional case for each shape, with its own random inputs.
pub fn cases(
    shapes: Vec<Shape>,
    arguments: impl Fn(usize, &mut Random) -> Vec<Argument>,
) -> Vec<Case> {
    let case = |(seed, (n, blocks, threads))| Case {
        sizes: format!("n = {n}"),
        launch: Launch::new([blocks, 1, 1], [threads, 1, 1]),
        arguments: arguments(n, &mut Random::new(seed)),
    };
    shapes.into_iter().enumerate().map(case).collect()
}
