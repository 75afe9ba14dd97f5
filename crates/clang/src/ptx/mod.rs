//! From a module of LLVM IR to PTX.
//!
//! The PTX is for the simulator, and no driver would take it: its registers have no types, and the
//! bits above a value's own may hold anything.

mod accesses;
mod addresses;
mod annotations;
mod arithmetic;
mod assembly;
mod bulk;
mod calls;
mod code;
mod control;
mod facts;
mod function;
mod intrinsics;
mod names;
mod variables;
mod vectors;
mod writer;

use std::collections::HashMap;

use crate::error::Error;
use crate::llvm::Module;

pub use names::symbol;

const HEADING: &str = ".version 8.0\n.target sm_75\n.address_size 64\n\n";

/// With `optimise`, it fuses arithmetic and joins neighbouring accesses, as NVIDIA's compiler does.
pub fn write(module: &Module, optimise: bool) -> Result<String, Error> {
    let globals: HashMap<_, _> = module.globals.iter().map(|one| (one.name, one)).collect();
    let mut ptx = HEADING.to_owned();
    ptx += &variables::declare(&module.globals)?;
    for function in &module.functions {
        ptx += &function::write(module, &globals, function, optimise)?;
        if ptx.len() > code::MAX_BYTES {
            return Err(code::too_long());
        }
    }
    for (index, path) in module.files.iter().enumerate() {
        let plain = path.replace(|c: char| !c.is_ascii_graphic() || c == '"', "_");
        ptx += &format!(".file {} \"{plain}\"\n", index + 1);
    }
    Ok(ptx)
}
