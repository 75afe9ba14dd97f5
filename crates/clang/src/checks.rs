//! Turns each of clang's checks for undefined behaviour into one instruction of the simulator's.
//!
//! clang writes a test, and a branch to a trap. The simulator would take that branch for the
//! reader's own, and could not show the values.

use std::collections::{HashMap, HashSet};

use crate::error::Error;
use crate::llvm::{Block, Function, Instruction, Module, Op, Operand, Value};

/// The numbers that clang gives its kinds of trap.
const MISSING_RETURN: u64 = 11;
const OUT_OF_BOUNDS: u64 = 18;
const SHIFT: u64 = 20;
/// Of these, all but division are found from the operation itself. Only `INT_MIN / -1` overflows.
const OVERFLOWS: [u64; 5] = [0, 3, 12, 13, 21];

pub fn simplify(module: &mut Module) -> Result<(), Error> {
    // Only a handler would read these.
    let is_a_description = |name: &str| name.starts_with(".src") || name.parse::<u32>().is_ok();
    let mut used = HashSet::new();
    for function in &mut module.functions {
        replace_branches(function)?;
        replace_overflows(function);
        remove_unused_tests(function);
        for operand in function.instructions().flat_map(|one| one.op.operands()) {
            if let Value::Global(name, _) = operand.value {
                used.insert(name);
            }
        }
    }
    module.globals.retain(|global| used.contains(global.name) || !is_a_description(global.name));
    Ok(())
}

fn trap_in(block: &Block) -> Option<u64> {
    let first = &block.instructions.first()?.op;
    first.intrinsic().filter(|name| *name == "ubsantrap")?;
    first.operands().first()?.constant()
}

fn replace_branches(function: &mut Function) -> Result<(), Error> {
    let trap = |block: &Block| Some((block.label.clone(), trap_in(block)?));
    let traps = HashMap::<_, _>::from_iter(function.blocks.iter().filter_map(trap));
    function.blocks.retain(|block| !traps.contains_key(&block.label));
    for block in &mut function.blocks {
        let Some((last, earlier)) = block.instructions.split_last_mut() else { continue };
        let Op::Branch(holds, next, trap) = &last.op else { continue };
        let Some(&kind) = traps.get(*trap) else { continue };
        let check = check_for(kind, holds, earlier)?;
        last.op = Op::Jump(next);
        let check = check.map(|op| Instruction { op, ty: last.ty.clone(), ..*last });
        let end = block.instructions.len() - 1;
        block.instructions.splice(end..end, check);
    }
    Ok(())
}

/// `holds` is false where the trap would be reached.
fn check_for<'a>(
    kind: u64,
    holds: &Operand<'a>,
    earlier: &[Instruction<'a>],
) -> Result<Option<Op<'a>>, Error> {
    if OVERFLOWS.contains(&kind) || holds.constant().is_some_and(|truth| truth != 0) {
        return Ok(None);
    }
    let test = earlier.iter().rfind(|one| one.result.is_some() && one.result == holds.local());
    Ok(Some(match (kind, test.map(|test| &test.op)) {
        (MISSING_RETURN, None) => Op::Check("return", Vec::new()),
        (OUT_OF_BOUNDS, None) => Op::Check("index", Vec::new()),
        (SHIFT, None) => Op::Check("shift", Vec::new()),
        (OUT_OF_BOUNDS, Some(Op::Compare(test @ ("ult" | "ule"), index, len))) => {
            let rule = if *test == "ult" { "index" } else { "address" };
            Op::Check(rule, vec![index.clone(), len.clone()])
        }
        (SHIFT, Some(Op::Compare("ule", count, Operand { ty, value: Value::Bits(most) }))) => {
            let bits = Operand { ty: ty.clone(), value: Value::Bits(most.wrapping_add(1)) };
            Op::Check("shift", vec![count.clone(), bits])
        }
        _ => return Err(Error::damaged(format!("it has an unknown check of kind {kind}"))),
    }))
}

fn is_part_of_a_check(instruction: &Instruction) -> bool {
    instruction.text.metadata("!nosanitize").is_some()
}

/// `llvm.sadd.with.overflow` becomes a check, and its first result a plain addition.
fn replace_overflows(function: &mut Function) {
    let mut operations = HashMap::new();
    let all = function.blocks.iter_mut().flat_map(|block| &mut block.instructions);
    for instruction in all.filter(|one| is_part_of_a_check(one)) {
        let words = Vec::from_iter(instruction.op.intrinsic().unwrap_or_default().split('.'));
        if let [operation @ ("sadd" | "ssub" | "smul"), "with", "overflow", _] = words[..]
            && let [left, right] = instruction.op.operands()[..]
        {
            let (name, left, right) = (&operation[1..], left.clone(), right.clone());
            instruction.op = Op::Check(name, vec![left.clone(), right.clone()]);
            operations.insert(
                instruction.result.take(),
                Op::Binary { name, left, right, is_exact: true },
            );
        } else if let Op::Extract(pair, path) = &instruction.op
            && path[..] == [0]
            && let Some(operation) = operations.remove(&pair.local())
        {
            instruction.op = operation;
        }
    }
}

fn remove_unused_tests<'a>(function: &mut Function<'a>) {
    let is_a_test = |one: &Instruction| one.result.is_some() && is_part_of_a_check(one);
    let operands = |one: &Instruction<'a>| {
        Vec::from_iter(one.op.operands().into_iter().filter_map(Operand::local))
    };
    let others = function.instructions().filter(|one| !is_a_test(one));
    let mut used = HashSet::<_>::from_iter(others.flat_map(operands));
    for block in function.blocks.iter_mut().rev() {
        block.instructions.reverse();
        block.instructions.retain(|one| {
            let is_used = !is_a_test(one) || one.result.is_some_and(|name| used.contains(name));
            if is_used {
                used.extend(operands(one));
            }
            is_used
        });
        block.instructions.reverse();
    }
}
