//! Edits the IR before it is optimised, so that the optimiser neither hides a mistake nor adds one.
//!
//! The IR is read as the back end reads it, so whatever is not recognised is refused.

mod copies;
mod edits;
mod locals;
mod overruns;

use std::collections::HashSet;

use crate::error::Error;
use crate::llvm::{self, Callee, Function, Global, Instruction, KEEP_LOADS, Op, Space, UNSET};
use edits::Edits;
use locals::Locals;

/// The constants lie in an address space of their own, or LLVM would turn a choice between an unset
/// value and a loaded one into a choice of address.
const COPY_UNSET: &str = "@llvm.memcpy.p0.p5.i64";

pub fn shield(ir: &str) -> Result<String, Error> {
    let module = llvm::read(ir)?;
    let mut edits = Edits::new(ir);
    for global in &module.globals {
        make_opaque(global, &mut edits);
    }
    let waits = module.functions.iter().flat_map(Function::instructions).any(is_a_barrier);
    let is_shared = |one: &&Global| one.space == Space::Shared;
    let shared = HashSet::from_iter(module.globals.iter().filter(is_shared).map(|one| one.name));
    // Numbers what is added.
    let mut count = 0;
    for function in module.functions.iter().filter(|function| !function.blocks.is_empty()) {
        change_attributes(function, waits, &mut edits)?;
        let locals = Locals::of(function);
        keep_loads_apart(function, &locals, &mut edits);
        let passed_whole = HashSet::from_iter(function.instructions().flat_map(passed_whole));
        for instruction in function.instructions() {
            if let Some(check) = overruns::check(instruction, &locals) {
                edits.add_before(instruction.text, &check);
            } else if let Some(copy) = copies::rewrite(instruction, &locals, &shared, count) {
                edits.replace(instruction.text.0, copy);
            } else if start_unset(instruction, &locals, &passed_whole, count, &mut edits).is_none()
            {
                continue;
            }
            count += 1;
        }
        // Nothing uses these, and they would slow the optimiser.
        for record in &function.debug_records {
            edits.replace(record.0, String::new());
        }
    }
    edits.declarations += &format!("declare void {COPY_UNSET}(ptr, ptr addrspace(5), i64, i1)\n");
    edits.declarations +=
        &format!("declare void @{KEEP_LOADS}() nounwind willreturn nosync memory(argmem: write)\n");
    edits.declarations += &overruns::declarations();
    Ok(edits.apply())
}

/// LLVM would take a shared variable that is stored to once for a constant, whoever reads it first.
/// It would drop a store to a `__constant__` one.
fn make_opaque<'a>(global: &Global<'a>, edits: &mut Edits<'a>) {
    let is_set_outside = global.words.contains(&"externally_initialized");
    let is_shared = global.space == Space::Shared && global.initial.is_some() && !is_set_outside;
    for &word in &global.words {
        match word {
            "constant" if global.space == Space::Constant && is_set_outside => {
                edits.replace(word, "global".into())
            }
            "internal" if is_shared => edits.replace(word, String::new()),
            "global" if is_shared => edits.replace(word, "externally_initialized global".into()),
            _ => {}
        }
    }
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

/// LLVM would make one load, with one line, of those that end the two arms of an `if`. It does
/// not if something may write to memory after one of them.
fn keep_loads_apart<'a>(function: &Function<'a>, locals: &Locals, edits: &mut Edits<'a>) {
    let is_a_load = |one: &Instruction| matches!(&one.op, Op::Load(access) if locals.variable(&access.pointer).is_none());
    for (index, block) in function.blocks.iter().enumerate() {
        let Some(Instruction { op: Op::Jump(target), text, .. }) = block.instructions.last() else {
            continue;
        };
        let is_next = function.blocks.get(index + 1).is_some_and(|next| next.label == *target);
        if !is_next
            && text.metadata("!llvm.loop").is_none()
            && block.instructions.iter().any(is_a_load)
        {
            edits.add_before(*text, &format!("call void @{KEEP_LOADS}()"));
        }
    }
}

/// The values that the instruction may read as whole structs.
fn passed_whole<'a>(instruction: &Instruction<'a>) -> Vec<&'a str> {
    let operands = match (&instruction.op, instruction.op.intrinsic()) {
        (Op::Call { arguments, .. }, Some(copies::COPY)) => Vec::from_iter(arguments.get(1)),
        (Op::Call { arguments, .. }, None) => arguments.iter().collect(),
        (Op::Load(access), _) if instruction.ty.name.is_some() => vec![&access.pointer],
        _ => Vec::new(),
    };
    operands.into_iter().filter_map(|operand| operand.local()).collect()
}

/// LLVM gives a variable that is never set whatever value suits it. So each starts as a copy of a
/// constant that LLVM cannot see.
fn start_unset<'a>(
    instruction: &Instruction<'a>,
    locals: &Locals,
    passed_whole: &HashSet<&str>,
    number: usize,
    edits: &mut Edits<'a>,
) -> Option<()> {
    instruction.op.intrinsic().filter(|name| name.starts_with("lifetime.start"))?;
    let address = instruction.op.operands().pop()?;
    let (name, (ty, align)) = (address.local()?, locals.variable(address)?);
    // A struct may be copied with fields that were never set, and padding, and that is no mistake.
    if ty.holds_named_struct() || ty.name.is_some() && passed_whole.contains(name) {
        return None;
    }
    let (unset, bytes) = (format!("@{UNSET}{number}"), ty.bytes);
    edits.declarations +=
        &format!("{unset} = external addrspace(5) constant [{bytes} x i8], align {align}\n");
    let ends = format!("ptr align {align} %{name}, ptr addrspace(5) align {align} {unset}");
    edits.add_after(
        instruction.text,
        &format!("call void {COPY_UNSET}({ends}, i64 {bytes}, i1 false)"),
    );
    Some(())
}
