//! Compares results with the CPU's, and keeps count, so that nothing can claim a check unmade.

use std::cell::Cell;
use std::fmt::Debug;

use anyhow::{Result, bail};
use first_kernel_sim::driver;
use first_kernel_words::{commas, pattern, visible};

thread_local!(static TALLY: Cell<Tally> = const { Cell::new(Tally { right: 0, wrong: 0 }) });

/// The results that this thread has compared with the CPU's.
#[derive(Clone, Copy)]
pub struct Tally {
    pub right: usize,
    pub wrong: usize,
}

impl Tally {
    pub fn now() -> Self {
        TALLY.get()
    }

    pub fn since(earlier: Self) -> Self {
        let now = Self::now();
        Self {
            right: now.right.saturating_sub(earlier.right),
            wrong: now.wrong.saturating_sub(earlier.wrong),
        }
    }
}

/// Checks every element against `expected(index)`.
///
/// # Errors
/// Says how many elements differ and what they have in common, and shows the first. On the
/// simulator it also names the thread and the line that wrote that element.
pub fn verify<T: PartialEq + Debug>(actual: &[T], expected: impl Fn(usize) -> T) -> Result<()> {
    let wrong = find_wrong(actual.len(), |i| actual[i] == expected(i));
    let Some(&first) = wrong.first() else { return Ok(()) };
    let mut text = format!(
        "wrong results: {} of {}. The first is element {first}, which is {:?} and should be {:?}",
        commas(wrong.len()),
        commas(actual.len()),
        actual[first],
        expected(first)
    );
    let common = (wrong.len() > 1).then(|| pattern::describe(&wrong, actual.len(), None, None));
    let is_rounding = wrong.iter().all(|&i| differ_by_rounding(&actual[i], &expected(i)));
    let rounding = is_rounding.then(|| pattern::ONLY_ROUNDING.into());
    for note in [common, driver::writer_of(actual, first), rounding].into_iter().flatten() {
        text += &format!("\n  = note: {}", visible(&note));
    }
    bail!(text)
}

/// `verify` takes any type, so only its name and its text show that it is a float.
fn differ_by_rounding<T: Debug>(found: &T, wanted: &T) -> bool {
    let epsilon = match std::any::type_name::<T>() {
        "f32" => f32::EPSILON.into(),
        "f64" => f64::EPSILON,
        _ => return false,
    };
    let [found, wanted] =
        [found, wanted].map(|value| format!("{value:?}").parse().unwrap_or(f64::NAN));
    wanted.is_finite() && (found - wanted).abs() <= pattern::ROUNDINGS * epsilon * wanted.abs()
}

/// Asks about each of `len` results, and adds the answers to the tally. Gives the wrong ones' indices.
pub fn find_wrong(len: usize, is_right: impl Fn(usize) -> bool) -> Vec<usize> {
    let wrong = Vec::from_iter((0..len).filter(|&index| !is_right(index)));
    let before = Tally::now();
    TALLY.set(Tally { right: before.right + len - wrong.len(), wrong: before.wrong + wrong.len() });
    wrong
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn verify_finds_the_last_element_and_nan() {
        assert!(verify(&[0.0, 1.0], |i| i as f32).is_ok());
        let error = verify(&[0.0, 1.0, f32::NAN], |i| i as f32).unwrap_err().to_string();
        assert_eq!(
            error,
            "wrong results: 1 of 3. The first is element 2, which is NaN and should be 2.0"
        );
    }

    #[test]
    fn verify_names_the_pattern_and_rounding() {
        let error = |actual: &[f32]| verify(actual, |_| 0.1).unwrap_err().to_string();
        let rounded = error(&[0.1, 0.1f32.next_up()].repeat(4));
        assert!(
            rounded.contains("every other element") && rounded.contains("fused multiply-add"),
            "{rounded}"
        );
        assert!(!error(&[0.1, 0.1001]).contains("rounding"));
    }
}
