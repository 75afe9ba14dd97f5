//! What a module holds. Names come without their `%` or `@`.

use first_kernel_types::Signatures;
use first_kernel_types::debug::Types;

use super::cursor::Cursor;
use super::lines::Place;
use super::metadata::Metadata;
use super::scopes::Annotations;
use super::types::Type;

#[derive(Default)]
pub struct Module<'a> {
    pub globals: Vec<Global<'a>>,
    pub functions: Vec<Function<'a>>,
    /// The paths that [`Place::file`] counts through.
    pub files: Vec<String>,
    pub signatures: Signatures,
    pub metadata: Metadata<'a>,
    pub types: Types,
}

/// A statement, as a part of the module's text.
#[derive(Clone, Copy)]
pub struct Text<'a>(pub &'a str);

impl<'a> Text<'a> {
    pub fn tokens(self) -> impl Iterator<Item = &'a str> {
        let mut cursor = Cursor::new(self.0);
        std::iter::from_fn(move || cursor.take().ok())
    }

    /// The node that is attached under a name such as `!dbg`.
    pub fn metadata(self, kind: &str) -> Option<&'a str> {
        Cursor::new(self.0).after(kind)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Space {
    Global,
    Shared,
    Constant,
}

pub struct Global<'a> {
    pub name: &'a str,
    pub text: Text<'a>,
    pub space: Space,
    pub ty: Type,
    pub align: u64,
    /// `None` if it is only declared.
    pub initial: Option<Value<'a>>,
}

pub struct Function<'a> {
    pub name: &'a str,
    pub heading: Text<'a>,
    pub is_kernel: bool,
    pub result: Type,
    pub parameters: Vec<Parameter<'a>>,
    /// From `__launch_bounds__`.
    pub max_threads: Option<u32>,
    /// Empty if it is only declared.
    pub blocks: Vec<Block<'a>>,
    /// The statements that only tell a debugger where a variable is.
    pub debug_records: Vec<Text<'a>>,
    /// Only the checking build has any.
    pub annotations: Annotations<'a>,
    pub place: Option<Place>,
}

pub struct Parameter<'a> {
    pub name: &'a str,
    pub ty: Type,
    /// The parameter points to a copy of this.
    pub by_value: Option<Type>,
    pub align: u64,
    pub is_read_only: bool,
}

pub struct Block<'a> {
    pub label: String,
    pub instructions: Vec<Instruction<'a>>,
}

pub struct Instruction<'a> {
    pub result: Option<&'a str>,
    /// That of the result.
    pub ty: Type,
    pub op: Op<'a>,
    pub text: Text<'a>,
    pub place: Option<Place>,
}

#[derive(Clone, Debug)]
pub struct Operand<'a> {
    pub ty: Type,
    pub value: Value<'a>,
}

#[derive(Clone, Debug)]
pub enum Value<'a> {
    Local(&'a str),
    /// The address of a variable or a function, plus an offset.
    Global(&'a str, i64),
    /// A number's bits. An integer's sign fills all 64.
    Bits(u64),
    Zero,
    Undefined,
    Members(Vec<Operand<'a>>),
    Text(Vec<u8>),
}

pub struct Access<'a> {
    pub pointer: Operand<'a>,
    pub align: u64,
    pub is_volatile: bool,
}

pub enum Callee<'a> {
    Function(Value<'a>),
    Assembly { text: String, constraints: String },
}

pub enum Op<'a> {
    Binary {
        name: &'a str,
        left: Operand<'a>,
        right: Operand<'a>,
        /// It is `nsw`, or an `or` of bits that do not overlap.
        is_exact: bool,
    },
    Compare(&'a str, Operand<'a>, Operand<'a>),
    /// A cast, `fneg` or `freeze`.
    Unary(&'a str, Operand<'a>),
    Select([Operand<'a>; 3]),
    /// Each value, and the label that it comes from.
    Phi(Vec<(Operand<'a>, &'a str)>),
    Extract(Operand<'a>, Vec<u64>),
    Insert(Operand<'a>, Operand<'a>, Vec<u64>),
    /// A local variable's type and alignment.
    Allocate(Type, u64),
    /// `base`, plus `offset`, plus each index times its step.
    Address {
        /// The type that the indices count through.
        source: Type,
        base: Operand<'a>,
        offset: i64,
        indices: Vec<(Operand<'a>, i64)>,
    },
    Load(Access<'a>),
    Store(Access<'a>, Operand<'a>),
    /// `cas` has two operands.
    Atomic(&'a str, Operand<'a>, Vec<Operand<'a>>),
    Call {
        callee: Callee<'a>,
        arguments: Vec<Operand<'a>>,
        /// One for each argument.
        aligns: Vec<u64>,
    },
    /// The simulator's test of a rule, which `checks` has put in the place of clang's.
    Check(&'a str, Vec<Operand<'a>>),
    Jump(&'a str),
    Branch(Operand<'a>, &'a str, &'a str),
    Switch(Operand<'a>, &'a str, Vec<(Operand<'a>, &'a str)>),
    Return(Option<Operand<'a>>),
    Unreachable,
}

impl<'a> Operand<'a> {
    pub fn local(&self) -> Option<&'a str> {
        match self.value {
            Value::Local(name) => Some(name),
            _ => None,
        }
    }

    /// The same bits.
    pub fn as_integer(&self) -> Self {
        Self { ty: Type::integer(self.ty.bits()), value: self.value.clone() }
    }

    pub fn constant(&self) -> Option<u64> {
        match self.value {
            Value::Bits(bits) => Some(bits),
            Value::Zero => Some(0),
            _ => None,
        }
    }
}

impl<'a> Op<'a> {
    pub fn operands(&self) -> Vec<&Operand<'a>> {
        match self {
            Self::Binary { left, right, .. }
            | Self::Compare(_, left, right)
            | Self::Insert(left, right, _) => vec![left, right],
            Self::Unary(_, only)
            | Self::Extract(only, _)
            | Self::Branch(only, ..)
            | Self::Switch(only, ..)
            | Self::Return(Some(only)) => vec![only],
            Self::Select(operands) => operands.iter().collect(),
            Self::Phi(sources) => sources.iter().map(|(operand, _)| operand).collect(),
            Self::Address { base, indices, .. } => {
                indices.iter().map(|(index, _)| index).chain([base]).collect()
            }
            Self::Load(access) => vec![&access.pointer],
            Self::Store(access, value) => vec![value, &access.pointer],
            Self::Atomic(_, pointer, values) => values.iter().chain([pointer]).collect(),
            Self::Call { arguments, .. } | Self::Check(_, arguments) => arguments.iter().collect(),
            Self::Allocate(..) | Self::Jump(_) | Self::Return(None) | Self::Unreachable => vec![],
        }
    }

    /// Whether it is a call that only tells the optimiser something.
    pub fn is_a_hint(&self) -> bool {
        const HINTS: [&str; 5] =
            ["lifetime.", "assume", "experimental.noalias.", "invariant.", "sideeffect"];
        let is_listed = |name: &str| HINTS.iter().any(|hint| name.starts_with(hint));
        self.intrinsic().is_some_and(is_listed)
    }

    /// What follows `llvm.` in the name of the function that it calls.
    pub fn intrinsic(&self) -> Option<&'a str> {
        self.called()?.strip_prefix("llvm.")
    }

    fn called(&self) -> Option<&'a str> {
        match self {
            Self::Call { callee: Callee::Function(Value::Global(name, _)), .. } => Some(name),
            _ => None,
        }
    }

    pub fn ends_a_block(&self) -> bool {
        matches!(
            self,
            Self::Jump(_)
                | Self::Branch(..)
                | Self::Switch(..)
                | Self::Return(_)
                | Self::Unreachable
        )
    }
}

impl<'a> Function<'a> {
    pub fn instructions(&self) -> impl Iterator<Item = &Instruction<'a>> {
        self.blocks.iter().flat_map(|block| &block.instructions)
    }
}
