//! Compares results with the CPU's, to a tolerance.

use std::fmt::Debug;

use anyhow::{Result, bail};
use first_kernel::cudarc::driver::{DeviceRepr, ValidAsZeroBits};
use first_kernel::lesson::commas;

/// What a job's arrays may hold.
pub trait Number:
    DeviceRepr + ValidAsZeroBits + Copy + Debug + Into<f64> + Send + Sync
{
    /// Fills an output before each run, so that a missed element stands out.
    const UNSET: Self;
}

macro_rules! numbers {
    ($unset:ident: $($type:ty),*) => {
        $(impl Number for $type { const UNSET: Self = Self::$unset; })*
    };
}
numbers!(NAN: f32, f64);
numbers!(MAX: u8, i8, u16, i16, u32, i32);

/// A result passes if it is within either of these.
#[derive(Clone, Copy)]
pub struct Tolerance {
    /// A fraction of the result's size.
    pub relative: f64,
    /// A plain distance, for results that may be close to zero.
    pub absolute: f64,
}

impl Tolerance {
    /// Checks every result, then unsets them, so that nothing else can pass on them.
    pub fn check<T: Number>(
        self,
        who: &str,
        actual: &mut [T],
        expected: &[T],
    ) -> Result<()> {
        let mut wrong = (0..actual.len()).filter(|&i| {
            approx::relative_ne!(
                actual[i].into(),
                expected[i].into(),
                epsilon = self.absolute,
                max_relative = self.relative
            )
        });
        let Some(i) = wrong.next() else {
            actual.fill(T::UNSET);
            return Ok(());
        };
        let (count, total) = (commas(1 + wrong.count()), commas(actual.len()));
        let (got, wanted): (f64, f64) = (actual[i].into(), expected[i].into());
        let help = if wanted.is_nan() {
            "the CPU function left it unset or made a NaN, which matches nothing"
                .into()
        } else if got.is_nan() || got == T::UNSET.into() {
            "the output held that value beforehand, so it may never have been written".into()
        } else {
            let fraction = (got - wanted).abs() / got.abs().max(wanted.abs());
            format!(
                "they differ by {fraction:.1e} of their size, and the tolerance is {:?}",
                self.relative
            )
        };
        bail!(
            "wrong results from {who}: {count} of {total}. The first is element {i}, \
             which is {:?}; one CPU core gave {:?}\nhelp: {help}",
            actual[i],
            expected[i]
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const CLOSE: Tolerance = Tolerance { relative: 1e-5, absolute: 0.0 };

    fn complaint<T: Number>(actual: T, expected: T) -> String {
        CLOSE.check("it", &mut [actual], &[expected]).unwrap_err().to_string()
    }

    #[test]
    fn results_pass_only_once() {
        let (mut actual, expected) = ([0.0, 1.000_001f32], [0.0, 1.0]);
        assert!(CLOSE.check("it", &mut actual, &expected).is_ok());
        assert!(CLOSE.check("it", &mut actual, &expected).is_err());
    }

    #[test]
    fn each_kind_of_wrong_result_is_explained() {
        assert!(complaint(1e-20f32, 2e-20).contains("differ by 5.0e-1"));
        assert!(complaint(u8::UNSET, 0).contains("never have been written"));
        assert!(complaint(f64::NAN, f64::NAN).contains("the CPU function"));
    }
}
