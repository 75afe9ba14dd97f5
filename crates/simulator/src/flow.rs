//! Which instructions a conditional branch decides about.

use crate::lineage::Lineage;
use crate::memory::address;
use crate::program::{Action, Constant, Input, Op, Pc, Program, Register};

/// How many of the branches before an instruction are looked at.
const MOST_BRANCHES: usize = 256;
/// Stands for leaving the function.
const OUT: Pc = Pc::MAX;

/// The code between a branch and the place where its two sides meet again.
pub struct Fork {
    pub inside: Vec<Pc>,
    /// `None` if a side leaves the function, or goes round a loop that holds the branch.
    pub join: Option<Pc>,
}

impl Fork {
    /// Also serves for any other instruction that has a guard.
    pub fn at(program: &Program, branch: Pc) -> Self {
        let rank = |pc: Pc| if pc == OUT { u32::MAX } else { program.code[pc as usize].rank };
        let mut inside = Vec::new();
        let mut frontier = Vec::new();
        let mut goes_back = false;
        let mut pc = branch;
        loop {
            for next in successors(program, pc) {
                goes_back |= rank(next) <= rank(branch);
                if rank(next) > rank(pc) && !frontier.contains(&next) {
                    frontier.push(next);
                }
            }
            if frontier.len() <= 1 {
                let join = frontier.pop().filter(|&join| join != OUT && !goes_back);
                return Self { inside, join };
            }
            let earliest = (0..frontier.len()).min_by_key(|&index| rank(frontier[index]));
            pc = frontier.swap_remove(earliest.unwrap_or_default());
            inside.push(pc);
        }
    }
}

/// A fork in which nothing happens but that registers get their values.
pub struct Detour {
    pub join: Pc,
    pub writes: Vec<Register>,
}

impl Detour {
    pub fn at(program: &Program, branch: Pc) -> Option<Self> {
        let Fork { inside, join } = Fork::at(program, branch);
        let join = join?;
        let mut writes = Vec::new();
        for pc in inside.into_iter().chain([branch]) {
            if has_effect(program, pc) {
                return None;
            }
            writes.extend(program.code[pc as usize].op.operands().1);
        }
        Some(Self { join, writes })
    }
}

fn has_effect(program: &Program, pc: Pc) -> bool {
    match &program.code[pc as usize].op {
        Op::Compute { .. }
        | Op::Copy { .. }
        | Op::Special { .. }
        | Op::Argument { .. }
        | Op::Branch(_) => false,
        Op::Memory(memory) => match memory.action {
            Action::Load(_) => false,
            // For a huge angle, the maths library works in a local array of its own.
            Action::Store { .. } => {
                let is_local = program.function_at(pc).lineage_of(memory.base).has(Lineage::LOCAL);
                !(is_local
                    && ["sin", "cos", "tan"].iter().any(|name| program.line_at(pc).contains(name)))
            }
            Action::Atomic { .. } => true,
        },
        Op::Call(call) => {
            let Input::Constant(index) = call.callee else { return true };
            let Constant::Bits(callee) = program.constants[index as usize] else { return true };
            let callee = program.functions.get(address::function(callee));
            callee.is_none_or(|callee| !callee.name.starts_with("__internal"))
        }
        _ => true,
    }
}

fn successors(program: &Program, pc: Pc) -> Vec<Pc> {
    let instruction = &program.code[pc as usize];
    let mut next = match &instruction.op {
        Op::Branch(target) => vec![*target],
        Op::Switch(_, targets) => targets.clone(),
        Op::Return | Op::Exit | Op::Trap => vec![OUT],
        _ => return vec![pc + 1],
    };
    next.extend(instruction.guard.map(|_| pc + 1));
    next
}

/// The branches on a thread's index that can keep it from `site`, each with the axes that it tests.
pub fn guards(program: &Program, site: Pc) -> Vec<(Pc, u64)> {
    let function = program.function_at(site);
    let site_rank = program.code[site as usize].rank;
    let mut guards = Vec::new();
    let mut tried = 0;
    for pc in (function.entry.unwrap_or_default()..function.end).rev() {
        let instruction = &program.code[pc as usize];
        let Some((predicate, _)) = instruction.guard else { continue };
        let axes = function.lineage[predicate as usize].axes();
        if axes == 0 || instruction.rank > site_rank || tried == MOST_BRANCHES {
            continue;
        }
        tried += 1;
        if pc == site || Fork::at(program, pc).inside.contains(&site) {
            guards.push((pc, axes));
        }
    }
    guards
}

/// For each register of the function at `pc`, whether it can affect which way a thread goes; and
/// whether memory can.
pub fn steering(program: &Program, pc: Pc) -> (Vec<bool>, bool) {
    let function = program.function_at(pc);
    let code = &program.code[function.entry.unwrap_or_default() as usize..function.end as usize];
    let mut steers = vec![false; function.registers as usize];
    let mut reads_memory = false;
    let mut waiting: Vec<Register> = Vec::new();
    let mut writers = vec![Vec::new(); steers.len()];
    let registers = |op: &Op| {
        let register =
            |input| if let Input::Register(register) = input { Some(register) } else { None };
        op.operands().0.into_iter().filter_map(register)
    };
    for instruction in code {
        waiting.extend(instruction.guard.map(|(predicate, _)| predicate));
        if matches!(instruction.op, Op::Switch(..) | Op::Barrier(_) | Op::Collective(_)) {
            waiting.extend(registers(&instruction.op));
        }
        for register in instruction.op.operands().1 {
            writers[register as usize].push(&instruction.op);
        }
    }
    while let Some(register) = waiting.pop() {
        if !std::mem::replace(&mut steers[register as usize], true) {
            for op in &writers[register as usize] {
                reads_memory |= matches!(op, Op::Memory(_));
                waiting.extend(registers(op));
            }
        }
    }
    (steers, reads_memory)
}
