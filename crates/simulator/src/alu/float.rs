//! Floating-point arithmetic, in every rounding mode.

use rustc_apfloat::{Float, Round};

use super::real::{Real, directed_rounding, saturate};
use super::{Compute, Opcode, Scalar, scalar, wide};
use crate::lanes::Row;

pub fn operation<F: Real>(opcode: &mut Opcode) -> Option<(usize, Compute)> {
    let inputs = match opcode.name {
        "fma" | "mad" => 3,
        "add" | "sub" | "mul" | "div" | "min" | "max" | "copysign" => 2,
        _ => 1,
    };
    let (flushes, saturates) = (opcode.take("ftz"), opcode.take("sat"));
    let rounding = directed_rounding(opcode);
    let approximation = opcode.one_of(&["approx", "full"]);
    if !flushes
        && !saturates
        && rounding.is_none()
        && approximation.is_none()
        && let Some(compute) = common::<F>(opcode.name)
    {
        return Some((inputs, compute));
    }
    let core = match (approximation, rounding) {
        (Some(kind), _) => approximate::<F>(opcode.name, kind, flushes)?,
        (None, Some(rounding)) => directed::<F>(opcode.name, rounding)?,
        (None, None) => nearest::<F>(opcode)?,
    };
    let compute = scalar(move |operands| {
        let result = if flushes { F::flush(core(operands.map(F::flush))) } else { core(operands) };
        if saturates { saturate::<F>(result) } else { result }
    });
    Some((inputs, compute))
}

fn common<F: Real>(name: &str) -> Option<Compute> {
    Some(match name {
        "add" => wide(|a, b, _| (F::read(a) + F::read(b)).bits()),
        "sub" => wide(|a, b, _| (F::read(a) - F::read(b)).bits()),
        "mul" => wide(|a, b, _| (F::read(a) * F::read(b)).bits()),
        "fma" | "mad" if F::IS_SINGLE => Compute::Wide(Box::new(fuse_singles)),
        _ => return None,
    })
}

/// A build for any x86-64 has no fused instruction. Doubles hold the product exactly, and rounding
/// their sum again errs only if that lies just between two floats, or among the subnormal ones.
fn fuse_singles(out: &mut Row, a: &Row, b: &Row, c: &Row) {
    const DROPPED_BITS: u32 = (1 << 29) - 1;
    let mut needs_care = false;
    for i in 0..32 {
        let sum = f32::read(a[i]).widen() * f32::read(b[i]).widen() + f32::read(c[i]).widen();
        let is_tie = sum.to_bits() as u32 & DROPPED_BITS == 1 << 28;
        let is_tiny = (sum.abs() < f32::MIN_POSITIVE.into()) & (sum != 0.0);
        needs_care |= is_tie | is_tiny;
        out[i] = (sum as f32).bits();
    }
    if needs_care {
        for i in 0..32 {
            out[i] = f32::read(a[i]).fused(f32::read(b[i]), f32::read(c[i])).bits();
        }
    }
}

fn nearest<F: Real>(opcode: &mut Opcode) -> Option<Scalar> {
    Some(match opcode.name {
        "add" => Box::new(|[a, b, ..]| (F::read(a) + F::read(b)).bits()),
        "sub" => Box::new(|[a, b, ..]| (F::read(a) - F::read(b)).bits()),
        "mul" => Box::new(|[a, b, ..]| (F::read(a) * F::read(b)).bits()),
        "div" => Box::new(|[a, b, ..]| (F::read(a) / F::read(b)).bits()),
        "fma" | "mad" => Box::new(|[a, b, c, _]| F::read(a).fused(F::read(b), F::read(c)).bits()),
        "rcp" => Box::new(|[a, ..]| (F::narrow(1.0) / F::read(a)).bits()),
        "sqrt" => through_double::<F>(f64::sqrt),
        "abs" => Box::new(|[a, ..]| a & !F::SIGN),
        "neg" => Box::new(|[a, ..]| a ^ F::SIGN),
        "copysign" => Box::new(|[sign, size, ..]| sign & F::SIGN | size & !F::SIGN),
        "min" => Box::new(|[a, b, ..]| extreme::<F>(a, b, true)),
        "max" => Box::new(|[a, b, ..]| extreme::<F>(a, b, false)),
        "testp" => {
            type Test<S> = fn(S) -> bool;
            let tests: [(&str, Test<F::Soft>); 6] = [
                ("finite", |x| x.is_finite()),
                ("infinite", |x| x.is_infinite()),
                ("number", |x| !x.is_nan()),
                ("notanumber", |x| x.is_nan()),
                ("normal", |x| x.is_normal() || x.is_zero()),
                ("subnormal", |x| x.is_denormal()),
            ];
            let test = opcode.choose(&tests)?;
            Box::new(move |[a, ..]| test(F::soft(a)).into())
        }
        _ => return None,
    })
}

/// A NaN loses to a number, and -0 is less than +0.
pub fn extreme<F: Real>(a: u64, b: u64, least: bool) -> u64 {
    let (x, y) = (F::read(a).widen(), F::read(b).widen());
    let takes_a = y.is_nan() || !x.is_nan() && x.total_cmp(&y).is_lt() == least;
    F::read(if takes_a { a } else { b }).bits()
}

fn directed<F: Real>(name: &str, rounding: Round) -> Option<Scalar> {
    let compute: fn([F::Soft; 4], Round) -> F::Soft = match name {
        "add" => |[a, b, ..], rounding| a.add_r(b, rounding).value,
        "sub" => |[a, b, ..], rounding| a.sub_r(b, rounding).value,
        "mul" => |[a, b, ..], rounding| a.mul_r(b, rounding).value,
        "div" => |[a, b, ..], rounding| a.div_r(b, rounding).value,
        "fma" | "mad" => |[a, b, c, _], rounding| a.mul_add_r(b, c, rounding).value,
        "rcp" => |[a, ..], rounding| F::soft(F::narrow(1.0).bits()).div_r(a, rounding).value,
        "sqrt" => directed_root::<F>,
        _ => return None,
    };
    Some(Box::new(move |operands| F::from_soft(compute(operands.map(F::soft), rounding))))
}

/// Takes the nearest root, and steps once if its square lies on the wrong side.
fn directed_root<F: Real>([a, ..]: [F::Soft; 4], rounding: Round) -> F::Soft {
    let root = F::soft(F::narrow(F::read(F::from_soft(a)).widen().sqrt()).bits());
    if rounding == Round::TowardPositive {
        let too_small = root.mul_r(root, Round::TowardNegative).value < a;
        if too_small { root.next_up().value } else { root }
    } else {
        let too_large = root.mul_r(root, Round::TowardPositive).value > a;
        if too_large { root.next_down().value } else { root }
    }
}

/// The hardware's tables are not public, so these give the nearest value instead.
fn approximate<F: Real>(name: &str, kind: &str, flushes: bool) -> Option<Scalar> {
    let function: fn(f64) -> f64 = match name {
        "div" => {
            let skips_huge_divisors = kind == "approx";
            return Some(Box::new(move |[a, b, ..]| {
                let (a, b) = (F::read(a).widen(), F::read(b).widen());
                let huge = skips_huge_divisors && b.abs() > 2f64.powi(126);
                F::narrow(a / if huge { b * f64::INFINITY } else { b }).bits()
            }));
        }
        "rcp" => f64::recip,
        "sqrt" => f64::sqrt,
        "rsqrt" => |x| x.sqrt().recip(),
        "ex2" => f64::exp2,
        "lg2" => f64::log2,
        "sin" => f64::sin,
        "cos" => f64::cos,
        "tanh" => f64::tanh,
        _ => return None,
    };
    if flushes && !F::IS_SINGLE {
        // The coarse double-precision forms read and write only the upper word.
        const UPPER: u64 = u64::MAX << 32;
        return Some(Box::new(move |[a, ..]| {
            function(f64::from_bits(a & UPPER)).to_bits() & UPPER
        }));
    }
    Some(through_double::<F>(function))
}

fn through_double<F: Real>(function: fn(f64) -> f64) -> Scalar {
    Box::new(move |[a, ..]| F::narrow(function(F::read(a).widen())).bits())
}
