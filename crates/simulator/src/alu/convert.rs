//! `cvt`: between integer widths, between precisions, and from one to the other.

use rustc_apfloat::{Float, FloatConvert, Round, ieee};

use super::real::{Real, directed_rounding, saturate};
use super::{Compute, Opcode, Scalar, scalar, wide};
use crate::types::Type;

pub fn convert(opcode: &mut Opcode, from: Type, to: Type) -> Option<Compute> {
    let (flushes, saturates) = (opcode.take("ftz"), opcode.take("sat"));
    if !from.is_float() && !to.is_float() {
        return Some(if saturates {
            scalar(move |[a, ..]| to.saturate(from.value(a)))
        } else {
            wide(move |a, _, _| to.extend(from.extend(a)))
        });
    }
    let to_whole = whole_rounding(opcode);
    let read = move |bits| {
        let value = match from.bits {
            32 => f32::read(if flushes { f32::flush(bits) } else { bits }).into(),
            _ => f64::from_bits(bits),
        };
        to_whole.map_or(value, |round| round(value))
    };
    if !to.is_float() {
        let from_nan =
            if from.bits == 64 || to.bits == 64 { to.extend(1 << (to.bits - 1)) } else { 0 };
        return Some(scalar(move |[a, ..]| match read(a) {
            value if value.is_nan() => from_nan,
            value => to.saturate(value as i128),
        }));
    }
    let rounding = directed_rounding(opcode);
    let core: Scalar = match (from.is_float(), to.bits, rounding) {
        (true, 32, None) => Box::new(move |[a, ..]| (read(a) as f32).bits()),
        (true, 32, Some(rounding)) => Box::new(move |[a, ..]| {
            let narrowed = f64::soft(read(a).to_bits()).convert_r(rounding, &mut false);
            f32::from_soft(narrowed.value as ieee::Single)
        }),
        (true, ..) => Box::new(move |[a, ..]| read(a).to_bits()),
        (false, 32, None) if from.bits <= 32 => {
            Box::new(move |[a, ..]| (from.extend(a) as i64 as f32).bits())
        }
        (false, _, None) if from.bits <= 32 => {
            Box::new(move |[a, ..]| (from.extend(a) as i64 as f64).bits())
        }
        (false, 32, _) => from_integer::<f32>(from, rounding),
        (false, ..) => from_integer::<f64>(from, rounding),
    };
    Some(scalar(move |operands| match (core(operands), to.bits) {
        (result, 32) => {
            let result = if flushes { f32::flush(result) } else { result };
            if saturates { saturate::<f32>(result) } else { result }
        }
        (result, _) if saturates => saturate::<f64>(result),
        (result, _) => result,
    }))
}

pub fn whole_rounding(opcode: &mut Opcode) -> Option<fn(f64) -> f64> {
    opcode.choose::<fn(f64) -> f64>(&[
        ("rni", f64::round_ties_even),
        ("rzi", f64::trunc),
        ("rmi", f64::floor),
        ("rpi", f64::ceil),
    ])
}

fn from_integer<F: Real>(from: Type, rounding: Option<Round>) -> Scalar {
    let rounding = rounding.unwrap_or(Round::NearestTiesToEven);
    Box::new(move |[a, ..]| F::from_soft(F::Soft::from_i128_r(from.value(a), rounding).value))
}
