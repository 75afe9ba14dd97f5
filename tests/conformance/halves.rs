//! Half precision, in the form of table.rs.
//!
//! The types `h16` and `h32` are an `f16` and a pair of them; `g16` and `g32` are the same for `bf16`.

use half::{bf16, f16};

use super::table::{Case, Table, Tolerance};

const TYPES: [(&str, &str); 4] =
    [("f16", "h16"), ("f16x2", "h32"), ("bf16", "g16"), ("bf16x2", "g32")];
const ROUNDINGS: [&str; 4] = ["rn", "rz", "rm", "rp"];

pub fn all() -> Vec<Case> {
    let mut table = Table::default();
    for (name, ty) in TYPES {
        arithmetic(&mut table, name, ty);
        comparisons(&mut table, name, ty);
        let width = &ty[1..];
        let atomic = format!(
            "st.global.b{width} [%global], %a{width}; atom.global.add.noftz.{name} %c{width}, [%global], %b{width}; \
             ld.volatile.global.b{width} %d{width}, [%global];"
        );
        table.code(atomic, ty, &[ty, ty]);
    }
    for (name, ty, pair) in [("f16", "h16", "h32"), ("bf16", "g16", "g32")] {
        conversions(&mut table, name, ty);
        for modifiers in ["rn", "rz", "rn.relu"] {
            table.one(format!("cvt.{modifiers}.{name}x2.f32"), pair, &["f32", "f32"]);
        }
    }
    for (opcode, ty, bits) in [
        ("ex2.approx.f16", "h16", 9),
        ("tanh.approx.f16", "h16", 9),
        ("ex2.approx.ftz.bf16", "g16", 6),
        ("tanh.approx.bf16", "g16", 6),
    ] {
        let tolerance = Tolerance { relative: 0.5f64.powi(bits), absolute: 0.0, domain: f64::MAX };
        table.one(opcode, ty, &[ty]).tolerance = Some(tolerance);
    }
    table.0
}

fn arithmetic(table: &mut Table, name: &str, ty: &'static str) {
    let modifiers: &[&str] =
        if ty.starts_with('h') { &["rn", "rn.ftz", "rn.sat"] } else { &["rn"] };
    for modifier in modifiers {
        for operation in ["add", "sub", "mul"] {
            table.one(format!("{operation}.{modifier}.{name}"), ty, &[ty; 2]);
        }
        table.one(format!("fma.{modifier}.{name}"), ty, &[ty; 3]);
    }
    table.one(format!("fma.rn.relu.{name}"), ty, &[ty; 3]);
    for operation in ["min", "max", "min.NaN", "max.NaN"] {
        table.one(format!("{operation}.{name}"), ty, &[ty; 2]);
    }
    for operation in ["neg", "abs"] {
        table.one(format!("{operation}.{name}"), ty, &[ty]);
    }
}

fn comparisons(table: &mut Table, name: &str, ty: &'static str) {
    for test in ["eq", "ne", "lt", "le", "gt", "ge", "equ", "neu", "ltu", "geu", "num", "nan"] {
        if ty.ends_with("16") {
            table.one(format!("setp.{test}.{name}"), "pred", &[ty; 2]);
            continue;
        }
        table.one(format!("set.{test}.{name}.{name}"), ty, &[ty; 2]);
        table.one(format!("set.{test}.u32.{name}"), "u32", &[ty; 2]);
        let both = format!(
            "setp.{test}.{name} %cp|%ep, %a32, %b32; selp.b32 %d32, 1, 0, %cp; @%ep add.u32 %d32, %d32, 2;"
        );
        table.code(both, "u32", &[ty; 2]);
    }
}

fn conversions(table: &mut Table, name: &str, ty: &'static str) {
    for rounding in ROUNDINGS {
        for source in ["f32", "f64", "s16", "u16", "s32", "u32", "s64", "u64"] {
            table.one(format!("cvt.{rounding}.{name}.{source}"), ty, &[source]);
        }
        for target in ["s16", "u16", "s32", "u32", "s64", "u64"] {
            table.one(format!("cvt.{rounding}i.{target}.{name}"), target, &[ty]);
        }
        table.one(format!("cvt.{rounding}i.{name}.{name}"), ty, &[ty]);
    }
    table.one(format!("cvt.rn.relu.{name}.f32"), ty, &["f32"]);
    for target in ["f32", "f64"] {
        table.one(format!("cvt.{target}.{name}"), target, &[ty]);
    }
}

pub fn is_half(ty: &str) -> bool {
    ty.starts_with(['h', 'g'])
}

/// The number in the lowest 16 bits.
pub fn value(ty: &str, bits: u64) -> f64 {
    if ty.starts_with('h') {
        f16::from_bits(bits as u16).into()
    } else {
        bf16::from_bits(bits as u16).into()
    }
}

/// A pair has a different edge value in each half.
pub fn edges(ty: &str, common: &[f64]) -> Vec<u64> {
    let (round, own): (fn(f64) -> u16, _) = if ty.starts_with('h') {
        (|value| f16::from_f64(value).to_bits(), [1, 0x3ff, 0x400, 0x7bff])
    } else {
        (|value| bf16::from_f64(value).to_bits(), [1, 0x7f, 0x80, 0x7f7f])
    };
    let sizes = common.iter().map(|&value| round(value)).chain(own);
    let singles: Vec<u64> = sizes.flat_map(|bits| [bits, bits ^ 0x8000]).map(u64::from).collect();
    singles.iter().zip(singles.iter().cycle().skip(5)).map(|(low, high)| high << 16 | low).collect()
}

/// All NaNs are one NaN, in each half.
pub fn canonical(ty: &str, bits: u64) -> u64 {
    let one = |half: u64| if value(ty, half).is_nan() { 0x7fff } else { half & 0xffff };
    one(bits >> 16) << 16 | one(bits)
}
