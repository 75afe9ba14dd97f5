//! The bytes that a buffer starts with. They are the same on every run and on every machine.

use first_kernel_sim::{Layout, Scalar};

use super::description::{Contents, Number};
use super::value::{Value, bits, check_fit, whole_range};

/// An unwritten element reads as NaN, or as -1.
const UNWRITTEN: u8 = 0xff;
/// None is 0, so an element that a kernel missed cannot pass for a result.
const RANDOM_REALS: [Number; 2] = [Number::Whole(1), Number::Whole(2)];
const RANDOM_WHOLES: [Number; 2] = [Number::Whole(0), Number::Whole(100)];
const RANDOM_BOOLS: [Number; 2] = [Number::Whole(0), Number::Whole(2)];

/// Refuses contents that do not suit the type.
pub fn check(contents: &Contents, layout: &Layout) -> Result<(), String> {
    if let Contents::List(numbers) = contents {
        for (number, field) in numbers.iter().zip(layout.fields.iter().cycle()) {
            check_fit(field.scalar, *number)?;
        }
    }
    for field in &layout.fields {
        match *contents {
            Contents::Same(number) | Contents::Counting(number) => check_fit(field.scalar, number)?,
            Contents::Random(Some(range)) => check_range(field.scalar, range)?,
            Contents::Random(None) | Contents::List(_) | Contents::Unwritten => {}
        }
    }
    Ok(())
}

fn check_range(scalar: Scalar, [low, high]: [Number; 2]) -> Result<(), String> {
    let span = high.real() - low.real();
    if !span.is_finite() || span <= 0.0 {
        return Err(format!("nothing can be drawn from the range `{low}..{high}`"));
    }
    check_fit(scalar, low)?;
    match (whole_range(scalar), high.whole()) {
        (Some(_), Some(high)) => check_fit(scalar, Number::Whole(high - 1)),
        _ => check_fit(scalar, high),
    }
}

/// `contents` has passed [`check`], and a list has a number for each field of `len` elements.
pub fn bytes(contents: &Contents, layout: &Layout, len: usize, seed: u64) -> Vec<u8> {
    if *contents == Contents::Unwritten {
        return vec![UNWRITTEN; len * layout.bytes];
    }
    let mut generator = fastrand::Rng::with_seed(seed);
    let mut bytes = vec![0; len * layout.bytes];
    let mut index = 0;
    for element in bytes.chunks_mut(layout.bytes) {
        for field in &layout.fields {
            let number = match *contents {
                Contents::Random(range) => random(field.scalar, range, &mut generator),
                Contents::Counting(Number::Whole(first)) => {
                    Number::Whole(first.wrapping_add(index))
                }
                Contents::Counting(Number::Real(first)) => Number::Real(first + index as f64),
                Contents::Same(number) => number,
                Contents::List(ref numbers) => numbers[index as usize],
                Contents::Unwritten => continue,
            };
            let size = field.scalar.bytes();
            let stored = bits(field.scalar, number).to_le_bytes();
            element[field.offset..field.offset + size].copy_from_slice(&stored[..size]);
            index += 1;
        }
    }
    bytes
}

fn random(scalar: Scalar, range: Option<[Number; 2]>, generator: &mut fastrand::Rng) -> Number {
    if whole_range(scalar).is_some() {
        let usual = if scalar == Scalar::Bool { RANDOM_BOOLS } else { RANDOM_WHOLES };
        let [low, high] = range.unwrap_or(usual).map(|bound| bound.whole().unwrap_or_default());
        let offset = generator.u64(..=(high - low - 1) as u64);
        return Number::Whole(low + i128::from(offset));
    }
    let [low, high] = range.unwrap_or(RANDOM_REALS);
    let drawn = Number::Real(low.real() + generator.f64() * (high.real() - low.real()));
    // Rounding to the type can reach the end of the range, which is not part of it.
    let stored = Value::read(scalar, &bits(scalar, drawn).to_le_bytes());
    if stored.real() < high.real() { drawn } else { low }
}
