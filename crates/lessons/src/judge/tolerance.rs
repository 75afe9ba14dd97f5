//! Compares results with the CPU's, to a tolerance.

use std::fmt::Debug;

use anyhow::{Result, bail};
use cudarc::driver::{DeviceRepr, ValidAsZeroBits};

use crate::lesson::commas;
use crate::lesson::verify::find_wrong;

/// What a job's arrays may hold.
pub trait Number: DeviceRepr + ValidAsZeroBits + Copy + Debug + Into<f64> + Send + Sync {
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
    pub(super) fn check<T: Number>(
        self,
        who: &str,
        actual: &mut [T],
        expected: &[T],
    ) -> Result<()> {
        let is_right = |i: usize| self.allows(actual[i].into(), expected[i].into());
        let wrong = find_wrong(actual.len(), is_right);
        if let Some(&first) = wrong.first() {
            let (got, wanted) = (actual[first], expected[first]);
            bail!(
                "wrong results from {who}: {} of {}. The first is element {}, \
                 which is {got:?}; one CPU core gave {wanted:?}\nhelp: {}",
                commas(wrong.len()),
                commas(actual.len()),
                first,
                self.help(got, wanted)
            );
        }
        actual.fill(T::UNSET);
        Ok(())
    }

    fn allows(self, got: f64, wanted: f64) -> bool {
        if !got.is_finite() || !wanted.is_finite() {
            return got == wanted;
        }
        let distance = (got - wanted).abs();
        let size = got.abs().max(wanted.abs());
        distance <= self.absolute || distance <= self.relative * size
    }

    fn help<T: Number>(self, got: T, wanted: T) -> String {
        let (got, wanted): (f64, f64) = (got.into(), wanted.into());
        if wanted.is_nan() {
            return "the CPU function left it unwritten or made a NaN, which matches nothing"
                .into();
        }
        if got.is_nan() || got == T::UNSET.into() {
            return "the output held that value beforehand, so it may never have been written"
                .into();
        }
        let fraction = (got - wanted).abs() / got.abs().max(wanted.abs());
        format!(
            "they differ by {fraction:.1e} of their size, and the tolerance is {:?}",
            self.relative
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
        assert!(complaint(f32::INFINITY, 1.0).contains("which is inf"));
        assert!(complaint(u8::UNSET, 0).contains("never have been written"));
        assert!(complaint(f64::NAN, f64::NAN).contains("the CPU function"));
    }
}
