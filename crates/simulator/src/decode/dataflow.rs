//! Facts about how values flow through a function, which spare correct kernels a report.
//!
//! They ignore the order of the instructions, which loses little: a compiler seldom reuses a register.

use crate::alu::Role;
use crate::lineage::Lineage;
use crate::program::{Action, Function, Input, Instruction, Op, Special, Stored};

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
    writes: u32,
    copy_of: Option<Input>,
}

/// Marks what each store stores, the loads that are only compared, and the unused parts of a vector.
pub fn annotate(code: &mut [Instruction], function: &Function) {
    let mut usage = vec![Usage::default(); function.registers as usize];
    for &row in &function.results {
        usage[row as usize].fate = Fate::Used;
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
            Action::Load(_) | Action::Atomic { .. } => {}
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
        let mut reads: Vec<_> =
            instruction.op.operands().0.into_iter().map(|input| (input, fate)).collect();
        reads.extend(instruction.guard.map(|(guard, _)| (Input::Register(guard), Fate::Compared)));
        for (input, fate) in reads {
            if let Input::Register(register) = input
                && usage[register as usize].fate < fate
            {
                usage[register as usize].fate = fate;
                has_changed = true;
            }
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
            Op::Special { which: Special::Thread(axis) | Special::Block(axis), .. } => {
                Lineage::of_axis(*axis)
            }
            Op::Special { which: Special::Local(_) | Special::LocalArray(_), .. } => Lineage::LOCAL,
            Op::Argument { index, ty, .. } if ty.bits == 64 => Lineage::of_argument(*index),
            Op::Special { which: Special::Lane | Special::Warp, .. } => Lineage::of_axis(0),
            Op::Special { which: Special::Clock | Special::Multiprocessor, .. } => Lineage::MERGED,
            Op::Memory(memory) if memory.ty.bits == 64 && !memory.ty.is_float() => {
                Lineage(Lineage::UNKNOWN.0 | Lineage::LOADED.0)
            }
            Op::Memory(_) => Lineage::LOADED,
            Op::Call(_) | Op::Collective(_) => Lineage::UNKNOWN,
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

fn of_input(input: Input, lineage: &[Lineage]) -> Lineage {
    match input {
        Input::Register(register) => lineage[register as usize],
        Input::Constant(_) => Lineage::default(),
    }
}
