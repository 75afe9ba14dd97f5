//! The shipped PTX is valid for every card that a CUDA 12 driver serves.

use first_kernel_compilation::DEFAULT_TARGET;
use first_kernel_compilation::Version;
use first_kernel_host::precompiled;
use rayon::prelude::*;
use xtask::files;

const CARDS: [(i32, i32); 13] = [
    (5, 0),
    (5, 2),
    (5, 3),
    (6, 0),
    (6, 1),
    (6, 2),
    (7, 0),
    (7, 2),
    (7, 5),
    (8, 0),
    (8, 6),
    (8, 9),
    (9, 0),
];

#[test]
#[ignore = "needs NVIDIA's assembler"]
fn every_shipped_kernel_assembles_for_every_card() {
    let mut kernels = files::under("kernels/ptx", ".ptx");
    // These start at compute capability 7.0, and tests/rust assembles them.
    kernels.retain(|kernel| !kernel.starts_with("kernels/ptx/rust_"));
    assert!(!kernels.is_empty());
    CARDS.par_iter().for_each(|&(major, minor)| {
        let target = Version(major, minor).min(DEFAULT_TARGET);
        for kernel in &kernels {
            let ptx = precompiled::retarget(&files::read(kernel).unwrap(), target);
            let name = kernel.trim_start_matches("kernels/ptx/");
            common::assemble(name, &ptx, &format!("sm_{major}{minor}"));
        }
    });
}
