//! What arithmetic instructions compute, as functions of their operands' bits.

mod atomic;
mod bits;
mod compare;
mod convert;
mod float;
mod half;
mod integer;
mod opcode;
mod real;

pub use atomic::{Update, atomic};
pub use compare::{combine, compare};
pub use half::{half_bits, half_value};
pub use integer::with_carry;
pub use opcode::Opcode;

use crate::lanes::{self, Row};
use crate::types::Type;

pub type Scalar = Box<dyn Fn([u64; 4]) -> u64 + Send + Sync>;
type Wide = Box<dyn Fn(&mut Row, &Row, &Row, &Row) + Send + Sync>;

pub enum Compute {
    /// Common and cheap: all 32 lanes in one loop that the compiler can vectorise.
    Wide(Wide),
    /// Called once for each active lane. It compiles to far less code.
    Scalar(Scalar),
}

pub fn wide(lane: impl Fn(u64, u64, u64) -> u64 + Send + Sync + 'static) -> Compute {
    Compute::Wide(Box::new(move |out, a, b, c| {
        for i in 0..32 {
            out[i] = lane(a[i], b[i], c[i]);
        }
    }))
}

pub fn scalar(lane: impl Fn([u64; 4]) -> u64 + Send + Sync + 'static) -> Compute {
    Compute::Scalar(Box::new(lane))
}

pub fn copy() -> Compute {
    wide(|a, _, _| a)
}

impl Compute {
    /// Works out at least the lanes in `active`.
    #[inline]
    pub fn run(&self, out: &mut Row, [a, b, c, d]: [&Row; 4], active: u32) {
        match self {
            Self::Wide(compute) => compute(out, a, b, c),
            Self::Scalar(compute) => {
                for i in lanes::each(active) {
                    out[i] = compute([a[i], b[i], c[i], d[i]]);
                }
            }
        }
    }
}

/// What the checks need to know of a computation.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// It moves, masks or packs bits, as the copy of a struct does.
    Moves,
    /// It picks one of its first two operands by the third.
    Selects,
    Compares,
    Computes,
    Divides(Type),
    Floats(Floats),
}

/// Arithmetic on floating-point numbers, or a conversion between two such types.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Floats {
    pub inputs: usize,
    pub from: Type,
    pub to: Type,
    pub adds: bool,
    pub divides: bool,
}

impl Floats {
    /// It takes no number, and may pick a NaN of this type.
    pub fn picking(ty: Type) -> Self {
        Self { inputs: 0, from: ty, to: ty, adds: false, divides: false }
    }

    /// An infinity that comes of a zero, as in `1 / 0` or `log(0)`, is exact and no overflow.
    pub fn overflows(self, values: [u64; 4], result: u64) -> bool {
        let inputs = &values[..self.inputs];
        self.to.is_infinite(result)
            && !inputs.is_empty()
            && !inputs.iter().any(|&value| self.from.is_infinite(value))
            && !inputs.iter().take(2).any(|&value| self.from.is_zero(value))
    }
}

/// What a profile needs to know of a computation.
#[derive(Clone, Copy)]
pub enum Arithmetic {
    None,
    /// This many operations on `float`s.
    Float(u8),
    Double(u8),
    /// From a `float` to a `double`.
    Widens,
    Narrows,
}

impl Arithmetic {
    pub fn of(name: &str, role: Role) -> Self {
        let Role::Floats(Floats { from, to, .. }) = role else { return Self::None };
        if from.is_half() || to.is_half() {
            return Self::None;
        }
        let operations = match name {
            "cvt" if from.bits < to.bits => return Self::Widens,
            "cvt" if from.bits > to.bits => return Self::Narrows,
            "fma" | "mad" => 2,
            "add" | "sub" | "mul" | "div" | "rcp" | "sqrt" | "rsqrt" => 1,
            "sin" | "cos" | "tanh" | "ex2" | "lg2" => 1,
            _ => return Self::None,
        };
        if to.bits == 32 { Self::Float(operations) } else { Self::Double(operations) }
    }
}

/// An instruction with one result.
pub struct Operation {
    pub inputs: usize,
    /// The type in which a constant operand is read.
    pub input_type: Type,
    pub compute: Compute,
    pub role: Role,
}

/// Takes from `opcode` the modifiers that it understands. `None`: not simulated.
pub fn operation(opcode: &mut Opcode) -> Option<Operation> {
    let ty = opcode.last_type()?;
    let result = if opcode.name == "cvt" { opcode.last_type()? } else { ty };
    let (inputs, compute) = match opcode.name {
        "cvt" if ty.is_half() || result.is_half() => half::convert(opcode, ty, result)?,
        "cvt" => (1, convert::convert(opcode, ty, result)?),
        "selp" => (3, wide(|a, b, c| if c & 1 != 0 { a } else { b })),
        _ if ty.is_half() => half::operation(opcode, ty)?,
        _ if ty.is_float() && ty.bits == 32 => float::operation::<f32>(opcode)?,
        _ if ty.is_float() => float::operation::<f64>(opcode)?,
        _ => bits::operation(opcode, ty).or_else(|| integer::operation(opcode, ty))?,
    };
    let has_floats = [ty, result].map(|ty| ty.infinity().is_some());
    let role = match (opcode.name, has_floats) {
        ("selp", _) => Role::Selects,
        ("testp", _) => Role::Compares,
        (_, [true, true]) => Role::Floats(Floats {
            inputs,
            from: ty,
            to: result,
            adds: matches!(opcode.name, "add" | "sub"),
            divides: matches!(opcode.name, "div" | "rcp" | "rsqrt"),
        }),
        ("div" | "rem", _) => Role::Divides(ty),
        ("cvt", [false, false]) => Role::Moves,
        ("and" | "or" | "shl" | "shr" | "shf" | "prmt" | "bfe" | "bfi" | "szext", _) => Role::Moves,
        _ => Role::Computes,
    };
    Some(Operation { inputs, input_type: ty, compute, role })
}
