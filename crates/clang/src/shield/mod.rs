//! Edits the IR before it is optimised, so that the optimiser adds no mistake to a correct kernel.
//!
//! The IR is read as the back end reads it, so whatever is not recognised is refused.

mod copies;
mod edits;
mod locals;

use std::collections::HashSet;

use crate::error::Error;
use crate::llvm::{self, Callee, Function, Global, Instruction, Op, Space};
use edits::Edits;
use locals::Locals;

pub fn shield(ir: &str) -> Result<String, Error> {
    let module = llvm::read(ir)?;
    let mut edits = Edits::new(ir);
    let waits = module.functions.iter().flat_map(Function::instructions).any(is_a_barrier);
    let is_shared = |one: &&Global| one.space == Space::Shared;
    let shared = HashSet::from_iter(module.globals.iter().filter(is_shared).map(|one| one.name));
    // A copy of a `printf` in each arm of a branch would change the order of a warp's output.
    for function in module.functions.iter().filter(|function| function.name == "vprintf") {
        edits.replace(function.heading.0, format!("{} convergent", function.heading.0));
    }
    // Numbers what is added.
    let mut count = 0;
    for function in module.functions.iter().filter(|function| !function.blocks.is_empty()) {
        change_attributes(function, waits, &mut edits)?;
        let locals = Locals::of(function);
        for instruction in function.instructions() {
            if let Some(copy) = copies::rewrite(instruction, &locals, &shared, count) {
                edits.replace(instruction.text.0, copy);
                count += 1;
            }
        }
        // Nothing uses these, and they would slow the optimiser.
        for record in &function.debug_records {
            edits.replace(record.0, String::new());
        }
    }
    Ok(edits.apply())
}

fn is_a_barrier(instruction: &Instruction) -> bool {
    let code = match &instruction.op {
        Op::Call { callee: Callee::Assembly { text, .. }, .. } => text,
        op => op.intrinsic().unwrap_or_default(),
    };
    ["bar.", "barrier."].iter().any(|opcode| code.contains(opcode))
}

fn change_attributes<'a>(
    function: &Function<'a>,
    waits: bool,
    edits: &mut Edits<'a>,
) -> Result<(), Error> {
    // `__restrict__` would let a load move across a barrier.
    for word in function.heading.tokens().filter(|word| waits && *word == "noalias") {
        edits.replace(word, String::new());
    }
    let group = function.heading.tokens().find(|word| word.starts_with('#'));
    let group =
        group.ok_or_else(|| Error::damaged(format!("`{}` has no attributes", function.name)))?;
    // With this, no load is made ahead of the `if` that guards it.
    edits.replace(group, format!("sanitize_thread {group}"));
    Ok(())
}
