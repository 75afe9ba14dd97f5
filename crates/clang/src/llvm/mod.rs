//! LLVM IR as clang prints it for a GPU, read into data. Nothing here knows PTX.

pub mod cursor;
mod instructions;
pub mod lines;
pub mod metadata;
mod model;
mod read;
pub mod scopes;
mod signatures;
mod types;
mod values;

pub use lines::Place;
pub use model::{
    Access, Block, Callee, Function, Global, Instruction, Module, Op, Operand, Parameter, Space,
    Value,
};
pub use read::read;
pub use types::{Kind, Type};
