//! Facts about how values flow through a function, which spare correct kernels a report.
//!
//! They ignore the order of the instructions, which loses little: a compiler seldom reuses a register.

use std::ops::RangeInclusive;

use crate::alu::Role;
use crate::lineage::Lineage;
use crate::program::{
    Action, Function, Input, Instruction, MemoryOp, Op, Polling, Special, Stored, Strength,
};

/// Facts that have not settled after this many passes are used as they stand.
const MOST_PASSES: usize = 32;

/// What becomes of a register's value, at most.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd, Eq, Ord)]
enum Fate {
    #[default]
    Unused,
    Compared,
    Used,
}

#[derive(Clone, Copy, Default)]
struct Usage {
    fate: Fate,
    /// It, or something worked out from it, is compared.
    is_compared: bool,
    writes: u32,
    copy_of: Option<Input>,
}

/// Marks what each store stores, the loads that are only compared, and the unused parts of a vector.
pub fn annotate(code: &mut [Instruction], function: &Function) {
    let mut usage = vec![Usage::default(); function.registers as usize];
    for &row in &function.results {
        // The caller may do anything with it.
        usage[row as usize] = Usage { fate: Fate::Used, is_compared: true, ..Usage::default() };
    }
    for instruction in code.iter() {
        for register in instruction.op.operands().1 {
            usage[register as usize].writes += 1;
        }
        if let Op::Copy { to, from } = instruction.op {
            usage[to as usize].copy_of = Some(from);
        }
    }
    let has_settled = (0..MOST_PASSES).any(|_| !spread_fates(code, &mut usage));
    for instruction in code {
        let Op::Memory(memory) = &mut instruction.op else { continue };
        match &mut memory.action {
            Action::Store { from, value } => {
                if from.iter().all(|&input| is_literal(input, &usage)) {
                    *value = Stored::Literal;
                } else if from.iter().all(|&input| function.lineage_of(input).is_uniform()) {
                    *value = Stored::Uniform;
                }
            }
            Action::Load(registers) if has_settled => {
                let fate = |to: &Option<u32>| to.map_or(Fate::Unused, |to| usage[to as usize].fate);
                memory.is_test = registers.iter().map(fate).max() == Some(Fate::Compared);
                if registers.len() > 1 {
                    for to in registers.iter_mut().filter(|to| fate(to) == Fate::Unused) {
                        *to = None;
                    }
                }
            }
            Action::Atomic { to, .. } => {
                memory.is_test = usage[*to as usize].is_compared || !has_settled
            }
            Action::Load(_) => {}
        }
    }
}

/// Returns whether anything changed.
fn spread_fates(code: &[Instruction], usage: &mut [Usage]) -> bool {
    let mut has_changed = false;
    for instruction in code.iter().rev() {
        let fate = match instruction.op {
            Op::Copy { to, .. } | Op::Compute { to, role: Role::Moves, .. } => {
                usage[to as usize].fate
            }
            Op::Compute { role: Role::Compares, .. } => Fate::Compared,
            _ => Fate::Used,
        };
        let is_compared = match instruction.op {
            Op::Compute { role: Role::Compares, .. } | Op::Call(_) | Op::Collective(_) => true,
            Op::Copy { to, .. } | Op::Compute { to, .. } => usage[to as usize].is_compared,
            _ => false,
        };
        let reads = instruction.op.operands().0.into_iter().map(|input| (input, fate));
        let guard = instruction.guard.map(|(guard, _)| (Input::Register(guard), Fate::Compared));
        for (input, fate) in reads.chain(guard) {
            let Input::Register(register) = input else { continue };
            let own = &mut usage[register as usize];
            has_changed |= own.fate < fate || is_compared && !own.is_compared;
            own.fate = own.fate.max(fate);
            own.is_compared |= is_compared;
        }
    }
    has_changed
}

fn is_literal(input: Input, usage: &[Usage]) -> bool {
    let copied_from = |input: &Input| match *input {
        Input::Register(register) => {
            Some(usage[register as usize]).filter(|usage| usage.writes == 1)?.copy_of
        }
        Input::Constant(_) => None,
    };
    std::iter::successors(Some(input), copied_from)
        .take(8)
        .any(|input| matches!(input, Input::Constant(_)))
}

/// Fills in the function's `lineage` and `stores`.
pub fn trace_lineage(code: &[Instruction], function: &mut Function) {
    let mut lineage = vec![Lineage::default(); function.registers as usize];
    for &row in &function.parameters {
        lineage[row as usize] = Lineage::UNKNOWN;
    }
    let mut is_written = vec![false; lineage.len()];
    for register in code.iter().flat_map(|instruction| instruction.op.operands().1) {
        if std::mem::replace(&mut is_written[register as usize], true) {
            lineage[register as usize].0 |= Lineage::MERGED.0;
        }
    }
    if !(0..MOST_PASSES).any(|_| !spread_lineage(code, &mut lineage)) {
        function.stores.push(Lineage::UNKNOWN);
    }
    for instruction in code {
        let Op::Memory(memory) = &instruction.op else { continue };
        let address = of_input(memory.base, &lineage);
        let may_be_global = !memory.in_shared_window && !matches!(memory.action, Action::Load(_));
        if may_be_global && !function.stores.contains(&address) {
            function.stores.push(address);
        }
    }
    function.lineage = lineage;
}

/// Returns whether anything changed.
fn spread_lineage(code: &[Instruction], lineage: &mut [Lineage]) -> bool {
    let mut has_changed = false;
    for instruction in code {
        let (reads, writes) = instruction.op.operands();
        let gained = match &instruction.op {
            Op::Special { which: Special::Thread(axis), .. } => Lineage::of_thread_axis(*axis),
            Op::Special { which: Special::Block(axis), .. } => Lineage::of_block_axis(*axis),
            Op::Special { which: Special::Alias(index), .. } => Lineage::of_alias(*index),
            Op::Special { which: Special::Local(_) | Special::LocalArray(_), .. } => Lineage::LOCAL,
            Op::Argument { index, ty, .. } if ty.bits == 64 => Lineage::of_argument(*index),
            Op::Special { which: Special::Lane | Special::Warp, .. } => Lineage::of_thread_axis(0),
            Op::Special { which: Special::Clock | Special::Multiprocessor, .. } => Lineage::MERGED,
            Op::Memory(memory) => of_loaded(memory, lineage),
            Op::Call(_) => Lineage::UNKNOWN | Lineage::POLLED,
            Op::Collective(_) | Op::Barrier(_) => {
                let polled =
                    reads.iter().map(|&input| of_input(input, lineage).0 & Lineage::POLLED.0);
                Lineage(polled.fold(Lineage::UNKNOWN.0, |all, one| all | one))
            }
            Op::Compute { .. } | Op::Copy { .. } => {
                Lineage(reads.iter().fold(0, |all, &input| all | of_input(input, lineage).0))
            }
            _ => continue,
        };
        for register in writes {
            let own = &mut lineage[register as usize];
            has_changed |= gained.0 & !own.0 != 0;
            own.0 |= gained.0;
        }
    }
    has_changed
}

fn of_loaded(memory: &MemoryOp, lineage: &[Lineage]) -> Lineage {
    let mut loaded = Lineage::LOADED;
    if memory.ty.bits == 64 && !memory.ty.is_float() {
        loaded = loaded | Lineage::UNKNOWN;
    }
    // Unoptimised code keeps a polled value in local memory.
    if memory.strength != Strength::Plain || of_input(memory.base, lineage).has(Lineage::LOCAL) {
        loaded = loaded | Lineage::POLLED;
    }
    loaded
}

/// Branch targets count from the function's start.
pub fn polling(code: &[Instruction], function: &Function) -> Polling {
    // A loop's instructions have consecutive ranks.
    let next_ranks = |at: usize| {
        let target =
            if let Op::Branch(target) = code[at].op { Some(target as usize) } else { None };
        let falls_through = target.is_none() || code[at].guard.is_some();
        let next = target.into_iter().chain(falls_through.then_some(at + 1));
        next.filter_map(|next| Some(code.get(next)?.rank))
    };
    let mut loops = Vec::new();
    for (at, instruction) in code.iter().enumerate().filter(|(_, one)| one.rank > 0) {
        if !matches!(instruction.op, Op::Return | Op::Exit | Op::Trap) {
            loops.extend(
                next_ranks(at).map(|head| head..=instruction.rank).filter(|span| !span.is_empty()),
            );
        }
    }
    let has_loop = code.iter().enumerate().any(|(at, instruction)| {
        let is_polled = |(guard, _)| function.lineage[guard as usize].has(Lineage::POLLED);
        let leaves = |span: &RangeInclusive<u32>| {
            matches!(instruction.op, Op::Return | Op::Exit)
                || next_ranks(at).any(|next| !span.contains(&next))
        };
        instruction.guard.is_some_and(is_polled)
            && loops.iter().filter(|span| span.contains(&instruction.rank)).any(leaves)
    });
    // A caller may repeat any function but the kernel.
    let may_repeat = |one: &&Instruction| {
        !function.is_kernel || loops.iter().any(|span| span.contains(&one.rank))
    };
    let has_read = code.iter().filter(may_repeat).any(|one| {
        matches!(&one.op, Op::Memory(op) if op.strength != Strength::Plain && op.action.results().next().is_some())
    });
    Polling { has_loop, has_read }
}

fn of_input(input: Input, lineage: &[Lineage]) -> Lineage {
    match input {
        Input::Register(register) => lineage[register as usize],
        Input::Constant(_) => Lineage::default(),
    }
}
