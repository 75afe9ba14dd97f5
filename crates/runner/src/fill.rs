//! The bytes that a buffer starts with. They are the same on every run and on every machine.

use first_kernel_types::{Layout, Number};

use super::description::{Contents, Literal};
use super::value::{Value, bits, check_fit, whole_range};

/// An unwritten element reads as NaN, or as -1.
const UNWRITTEN: u8 = 0xff;
/// None is 0, so an element that a kernel missed cannot pass for a result.
const RANDOM_REALS: [Literal; 2] = [Literal::Whole(1), Literal::Whole(2)];
const RANDOM_WHOLES: [Literal; 2] = [Literal::Whole(0), Literal::Whole(100)];
const RANDOM_BOOLS: [Literal; 2] = [Literal::Whole(0), Literal::Whole(2)];

/// Refuses contents that do not suit the type.
pub fn check(contents: &Contents, layout: &Layout) -> Result<(), String> {
    if let Contents::List(numbers) = contents {
        for (number, field) in numbers.iter().zip(layout.fields.iter().cycle()) {
            check_fit(field.number, *number)?;
        }
    }
    for field in &layout.fields {
        match *contents {
            Contents::Same(number) | Contents::Counting(number) => check_fit(field.number, number)?,
            Contents::Random(Some(range)) => check_range(field.number, range)?,
            Contents::Random(None)
            | Contents::List(_)
            | Contents::Bytes(_)
            | Contents::Unwritten => {}
        }
    }
    Ok(())
}

fn check_range(ty: Number, [low, high]: [Literal; 2]) -> Result<(), String> {
    let span = high.real() - low.real();
    if !span.is_finite() || span <= 0.0 {
        return Err(format!("the range `{low}..{high}` is empty"));
    }
    check_fit(ty, low)?;
    match (whole_range(ty), high.whole()) {
        (Some(_), Some(high)) => check_fit(ty, Literal::Whole(high - 1)),
        _ => check_fit(ty, high),
    }
}

/// `contents` has passed [`check`], and a list has a number for each field of `len` elements.
pub fn bytes(contents: &Contents, layout: &Layout, len: usize, seed: u64) -> Vec<u8> {
    match contents {
        Contents::Unwritten => return vec![UNWRITTEN; len * layout.bytes],
        Contents::Bytes(bytes) => return bytes.to_vec(),
        _ => {}
    }
    let mut generator = fastrand::Rng::with_seed(seed);
    let mut bytes = vec![0; len * layout.bytes];
    let mut index = 0;
    for element in bytes.chunks_mut(layout.bytes) {
        for field in &layout.fields {
            let number = match *contents {
                Contents::Random(range) => random(field.number, range, &mut generator),
                Contents::Counting(Literal::Whole(first)) => {
                    Literal::Whole(first.wrapping_add(index))
                }
                Contents::Counting(Literal::Real(first)) => Literal::Real(first + index as f64),
                Contents::Same(number) => number,
                Contents::List(ref numbers) => numbers[index as usize],
                Contents::Bytes(_) | Contents::Unwritten => continue,
            };
            let size = field.number.bytes();
            let stored = bits(field.number, number).to_le_bytes();
            element[field.offset..field.offset + size].copy_from_slice(&stored[..size]);
            index += 1;
        }
    }
    bytes
}

fn random(ty: Number, range: Option<[Literal; 2]>, generator: &mut fastrand::Rng) -> Literal {
    if whole_range(ty).is_some() {
        let usual = if ty == Number::Bool { RANDOM_BOOLS } else { RANDOM_WHOLES };
        let [low, high] = range.unwrap_or(usual).map(|bound| bound.whole().unwrap_or_default());
        let offset = generator.u64(..=(high - low - 1) as u64);
        return Literal::Whole(low + i128::from(offset));
    }
    let [low, high] = range.unwrap_or(RANDOM_REALS);
    let drawn = Literal::Real(low.real() + generator.f64() * (high.real() - low.real()));
    // Rounding to the type can reach the end of the range, which is not part of it.
    let stored = Value::read(ty, &bits(ty, drawn).to_le_bytes());
    if stored.real() < high.real() { drawn } else { low }
}
