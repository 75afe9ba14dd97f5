//! `cargo test` runs these on a GPU, and `first-kernel exec cargo test` on the simulator.

use std::error::Error;

use collatz::{Collatz, open, steps_on_cpu};

// ANCHOR: tests
fn steps(starts: &[u32]) -> Result<Vec<u32>, Box<dyn Error>> {
    let ctx = open()?;
    let collatz = Collatz::new(&ctx)?;
    collatz.steps(starts)
}

#[test]
fn known_answers() -> Result<(), Box<dyn Error>> {
    assert_eq!(steps(&[0, 1, 6, 27])?, [0, 0, 8, 111]);
    Ok(())
}

#[test]
fn awkward_sizes() -> Result<(), Box<dyn Error>> {
    for n in [0, 1, 255, 256, 257, 1003] {
        // From 2, so that no answer is the 0 that an unwritten element would hold.
        let starts: Vec<u32> = (2..).take(n).collect();
        let expected: Vec<u32> = starts.iter().copied().map(steps_on_cpu).collect();
        assert_eq!(steps(&starts)?, expected, "with {n} starts");
    }
    Ok(())
}

#[test]
fn sequences_that_outgrow_32_bits() -> Result<(), Box<dyn Error>> {
    let starts = [159_487, u32::MAX];
    assert_eq!(steps(&starts)?, starts.map(steps_on_cpu));
    Ok(())
}
// ANCHOR_END: tests
