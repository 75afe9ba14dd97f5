//! LLVM IR as clang prints it for a GPU, read into data. Nothing here knows PTX.

mod cursor;
mod instructions;
mod lines;
mod metadata;
mod model;
mod read;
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
