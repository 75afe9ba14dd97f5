//! PTX text as generic statements. Nothing here knows what an instruction means.

#![forbid(unsafe_code)]

pub mod attached;
mod lex;
pub mod names;
mod parse;
mod section;
mod write;

use std::fmt;
use std::ops::Range;

pub use lex::SIMULATOR_ONLY;
pub use parse::parse;
pub use write::rewrite;

/// The longest text that is read.
pub const MAX_BYTES: usize = 32 << 20;

/// The text is not PTX.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    /// From 1.
    pub line: u32,
    pub reason: String,
}

impl Error {
    fn at(line: u32, reason: impl Into<String>) -> Self {
        Self { line, reason: reason.into() }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "invalid PTX at line {}: {}", self.line, self.reason)
    }
}

impl std::error::Error for Error {}

#[derive(Default)]
pub struct Unit<'a> {
    pub variables: Vec<Variable<'a>>,
    pub functions: Vec<Function<'a>>,
    pub files: Vec<(u32, &'a str)>,
    /// The name of each debug section, and what stands between its braces.
    sections: Vec<(&'a str, &'a str)>,
    /// Where each of the module's directives, variables and functions lies in the text.
    items: Vec<Range<usize>>,
}

#[derive(Clone, Default)]
pub struct Variable<'a> {
    /// `reg`, `param`, `global` and so on.
    pub space: &'a str,
    pub name: &'a str,
    pub type_name: &'a str,
    pub element_bytes: usize,
    pub bytes: usize,
    pub align: usize,
    pub is_array: bool,
    pub is_extern: bool,
    /// `%r<9>` declares the nine registers `%r0` to `%r8`.
    pub family: Option<u64>,
    pub initial: Vec<Operand<'a>>,
    pub line: u32,
}

#[derive(Default)]
pub struct Function<'a> {
    pub name: &'a str,
    pub is_kernel: bool,
    pub parameters: Vec<Variable<'a>>,
    pub results: Vec<Variable<'a>>,
    pub max_threads: Option<u32>,
    pub body: Option<Vec<Written<'a>>>,
    /// Where the body lies in the text, with its braces.
    body_span: Range<usize>,
    pub line: u32,
}

/// A statement, and how the text has it.
pub struct Written<'a> {
    pub statement: Statement<'a>,
    /// Of several variables that are declared together, the first has all the text.
    pub text: &'a str,
    /// What lies between it and the next statement: spaces and comments.
    pub after: &'a str,
}

pub enum Statement<'a> {
    /// A pragma, or a `;` by itself.
    Nothing,
    Open,
    Close,
    Declare(Variable<'a>),
    Label(&'a str),
    BranchTargets(&'a str, Vec<&'a str>),
    /// File and line, then the file and line of the call if this code was inlined.
    Location([u32; 2], Option<[u32; 2]>),
    Instruction(Instruction<'a>),
}

pub struct Instruction<'a> {
    pub guard: Option<Operand<'a>>,
    pub opcode: &'a str,
    pub operands: Vec<Operand<'a>>,
    pub line: u32,
}

#[derive(Clone, Debug)]
pub enum Operand<'a> {
    /// A register, variable, function or label, plus a byte offset.
    Name(&'a str, i64),
    Not(&'a str),
    Integer(u64),
    Single(u32),
    Double(u64),
    /// `[...]`
    Address(Vec<Operand<'a>>),
    /// `{...}`, `(...)` or `a|b`
    List(Vec<Operand<'a>>),
    /// `0xFF00(name)`: one byte of an address, in an initial value.
    Masked(u64, Box<Operand<'a>>),
}
