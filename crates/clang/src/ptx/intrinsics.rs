//! LLVM's own functions. The prelude calls some, and the optimiser makes others out of plain code.

use super::names::{literal, mask, width};
use super::writer::{Writer, Written, sign_letter};
use crate::error::Error;
use crate::llvm::Operand;

/// Each is one instruction, with the operands in the same order.
const OF_FLOATS: [(&str, &str); 6] = [
    ("fabs", "abs"),
    ("sqrt", "sqrt.rn"),
    ("fma", "fma.rn"),
    ("fmuladd", "fma.rn"),
    ("minnum", "min"),
    ("maxnum", "max"),
];
const ROUNDINGS: [(&str, &str); 6] = [
    ("floor", "rmi"),
    ("ceil", "rpi"),
    ("trunc", "rzi"),
    ("rint", "rni"),
    ("nearbyint", "rni"),
    ("roundeven", "rni"),
];

pub fn unavailable(name: &str) -> Error {
    Error::not_available(format!("code that needs LLVM's `{name:.60}`"))
}

impl<'a> Writer<'_, 'a> {
    /// `name` follows `llvm.`, as in `umin.i32`.
    pub fn intrinsic(&mut self, to: &[String], name: &str, arguments: &[Operand<'a>]) -> Written {
        let words: Vec<&str> = name.split('.').collect();
        let values = match (&words[..], arguments) {
            (["nvvm", "read", "ptx", "sreg", register @ ..], []) => {
                vec![format!("%{}", register.join("."))]
            }
            ([operation, "with", "overflow", _], [a, b]) => self.with_overflow(operation, a, b)?,
            ([operation, "sat", _], [a, b]) => vec![self.saturating(operation, a, b)?],
            (["is", "fpclass", _], [x, classes]) => vec![self.is_in_classes(x, classes)?],
            ([stem, ..], [first, ..]) if first.ty.is_float() => {
                vec![self.of_floats(stem, arguments)?]
            }
            ([stem, ..], [first, ..]) if first.ty.bits() > 0 => {
                vec![self.of_integers(stem, arguments)?]
            }
            _ => return Err(unavailable(name)),
        };
        self.copy_all(to, &values)
    }

    fn of_floats(&mut self, name: &str, arguments: &[Operand<'a>]) -> Written<String> {
        let bits = arguments[0].ty.bits();
        let mut values = Vec::new();
        for argument in arguments {
            values.push(self.value(argument)?);
        }
        let find = |table: &[(&str, &'static str)]| {
            table.iter().find(|(known, _)| *known == name).map(|(_, word)| *word)
        };
        let opcode = if let Some(opcode) = find(&OF_FLOATS) {
            opcode.into()
        } else if let Some(rounding) = find(&ROUNDINGS) {
            format!("cvt.{rounding}.f{bits}")
        } else if name == "copysign" {
            values.reverse();
            name.into()
        } else {
            return Err(unavailable(name));
        };
        let values: Vec<&str> = values.iter().map(String::as_str).collect();
        Ok(self.code.compute(&format!("{opcode}.f{bits}"), &values))
    }

    fn of_integers(&mut self, name: &str, arguments: &[Operand<'a>]) -> Written<String> {
        let first = &arguments[0];
        let is_signed = matches!(name, "smin" | "smax" | "scmp" | "abs");
        let ty = format!("{}{}", sign_letter(is_signed), width(&first.ty));
        match (name, arguments) {
            ("expect", _) => self.value(first),
            ("abs", _) => {
                let a = self.extended(first, true)?;
                Ok(self.code.compute(&format!("abs.{ty}"), &[&a]))
            }
            ("smin" | "smax" | "umin" | "umax", [a, b]) => {
                let (a, b) = (self.extended(a, is_signed)?, self.extended(b, is_signed)?);
                Ok(self.code.compute(&format!("{}.{ty}", &name[1..]), &[&a, &b]))
            }
            ("scmp" | "ucmp", [a, b]) => {
                let (a, b) = (self.extended(a, is_signed)?, self.extended(b, is_signed)?);
                let is_less = self.code.compute(&format!("setp.lt.{ty}"), &[&a, &b]);
                let is_greater = self.code.compute(&format!("setp.gt.{ty}"), &[&a, &b]);
                let unless_less = self.code.compute("selp.b64", &["1", "0", &is_greater]);
                Ok(self.code.compute("selp.b64", &["-1", &unless_less, &is_less]))
            }
            ("fshl" | "fshr", [high, low, count]) => self.funnel(name == "fshl", high, low, count),
            _ => self.of_bits(name, first),
        }
    }

    fn of_bits(&mut self, name: &str, operand: &Operand<'a>) -> Written<String> {
        let bits = operand.ty.bits();
        let spare = (64 - bits).to_string();
        let value = self.widened(operand, false)?;
        let code = &mut self.code;
        Ok(match name {
            "ctpop" => code.compute("popc.b64", &[&value]),
            "ctlz" => {
                let zeros = code.compute("clz.b64", &[&value]);
                let zeros = code.compute("cvt.u64.u32", &[&zeros]);
                code.compute("sub.s64", &[&zeros, &spare])
            }
            "cttz" => {
                let bounded = code.compute("or.b64", &[&value, &(!mask(bits)).to_string()]);
                let reversed = code.compute("brev.b64", &[&bounded]);
                code.compute("clz.b64", &[&reversed])
            }
            "bitreverse" => {
                let reversed = code.compute("brev.b64", &[&value]);
                code.compute("shr.u64", &[&reversed, &spare])
            }
            "bswap" => {
                let mut swapped = "0".to_owned();
                for start in (0..bits).step_by(8) {
                    let byte = code.compute("bfe.u64", &[&value, &start.to_string(), "8"]);
                    let earlier = code.compute("shl.b64", &[&swapped, "8"]);
                    swapped = code.compute("or.b64", &[&earlier, &byte]);
                }
                swapped
            }
            _ => return Err(unavailable(name)),
        })
    }

    /// Shifts two numbers as one, and keeps the high half if it goes left.
    fn funnel(
        &mut self,
        goes_left: bool,
        high: &Operand<'a>,
        low: &Operand<'a>,
        count: &Operand<'a>,
    ) -> Written<String> {
        let bits = high.ty.bits().to_string();
        let (high, low) = (self.value(high)?, self.widened(low, false)?);
        let count = self.widened(count, false)?;
        let count = self.code.compute("rem.u64", &[&count, &bits]);
        let rest = self.code.compute("sub.s64", &[&bits, &count]);
        let (left, right) = if goes_left { (count, rest) } else { (rest, count) };
        let high = self.code.compute("shl.b64", &[&high, &left]);
        let low = self.code.compute("shr.u64", &[&low, &right]);
        Ok(self.code.compute("or.b64", &[&high, &low]))
    }

    /// The wrapped result of `sadd`, `umul` or their like, and whether it overflowed.
    fn with_overflow(
        &mut self,
        name: &str,
        a: &Operand<'a>,
        b: &Operand<'a>,
    ) -> Written<Vec<String>> {
        let is_signed = name.starts_with('s');
        let ty = format!("{}64", sign_letter(is_signed));
        // At the top of a register, a number of any width overflows as one of 64 bits does.
        let spare = (64 - a.ty.bits()).to_string();
        let (a, b) = (self.widened(a, is_signed)?, self.widened(b, is_signed)?);
        let code = &mut self.code;
        let top_a = code.compute("shl.b64", &[&a, &spare]);
        let top_b = code.compute("shl.b64", &[&b, &spare]);
        let (top, overflows) = match name {
            "umul" | "smul" => {
                let low = code.compute("mul.lo.s64", &[&top_a, &b]);
                let high = code.compute(&format!("mul.hi.{ty}"), &[&top_a, &b]);
                let sign =
                    if is_signed { code.compute("shr.s64", &[&low, "63"]) } else { "0".into() };
                (low, code.compute("setp.ne.u64", &[&high, &sign]))
            }
            "uadd" | "sadd" | "usub" | "ssub" => {
                let top = code.compute(&format!("{}.s64", &name[1..]), &[&top_a, &top_b]);
                let wrong_way = if name.ends_with("add") { "lt" } else { "gt" };
                let has_wrapped = code.compute(&format!("setp.{wrong_way}.{ty}"), &[&top, &top_a]);
                let is_negative = code.compute(&format!("setp.lt.{ty}"), &[&top_b, "0"]);
                (top, code.compute("xor.pred", &[&has_wrapped, &is_negative]))
            }
            _ => return Err(unavailable(name)),
        };
        Ok(vec![code.compute(&format!("shr.{ty}"), &[&top, &spare]), overflows])
    }

    fn saturating(&mut self, name: &str, a: &Operand<'a>, b: &Operand<'a>) -> Written<String> {
        let wrapped = self.with_overflow(name, a, b)?;
        let limit = match name {
            "uadd" => "-1".to_owned(),
            "usub" => "0".to_owned(),
            // A signed result overflows on the side of its first operand.
            _ => {
                let greatest = mask(a.ty.bits().saturating_sub(1)).to_string();
                let a = self.widened(a, true)?;
                let sign = self.code.compute("shr.s64", &[&a, "63"]);
                self.code.compute("xor.b64", &[&sign, &greatest])
            }
        };
        Ok(self.code.compute("selp.b64", &[&limit, &wrapped[0], &wrapped[1]]))
    }

    /// Each class of float, such as the negative subnormal ones, is a range of bits.
    fn is_in_classes(&mut self, x: &Operand<'a>, classes: &Operand<'a>) -> Written<String> {
        let (sign, infinity, normal): (u64, u64, u64) = match x.ty.bits() {
            32 => (1 << 31, 0xff << 23, 1 << 23),
            _ => (1 << 63, 0x7ff << 52, 1 << 52),
        };
        let positive = [(0, 0), (1, normal - 1), (normal, infinity - 1), (infinity, infinity)];
        let negative = positive.map(|(least, most)| (least | sign, most | sign));
        let ranges = negative.into_iter().rev().chain(positive);
        let classes = classes.constant().unwrap_or(0);
        let (bits, value) = (self.widened(&x.as_integer(), false)?, self.value(x)?);
        // The two lowest flags are for the two kinds of NaN.
        let mut found = match classes & 3 {
            0 => "0".to_owned(),
            _ => {
                let opcode = format!("setp.nan.f{}", x.ty.bits());
                self.code.compute(&opcode, &[&value, &literal(0, &x.ty)])
            }
        };
        for (index, (least, most)) in ranges.enumerate() {
            if classes >> (index + 2) & 1 != 0 {
                let past = self.code.compute("sub.s64", &[&bits, &least.to_string()]);
                let is_in = self.code.compute("setp.le.u64", &[&past, &(most - least).to_string()]);
                found = self.code.compute("or.pred", &[&found, &is_in]);
            }
        }
        Ok(found)
    }
}
