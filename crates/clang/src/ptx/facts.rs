//! What is known of a function's values before any code is written for it.

use std::collections::{HashMap, HashSet};

use crate::llvm::{Function, Global, Instruction, Op, Operand, Place, Type};

pub type Globals<'m, 'a> = HashMap<&'a str, &'m Global<'a>>;

pub struct Facts<'m, 'a> {
    pub globals: &'m Globals<'m, 'a>,
    /// Each value's instruction, and the index of its block.
    definitions: HashMap<&'a str, (&'m Instruction<'a>, usize)>,
    uses: HashMap<&'a str, Uses>,
    /// The variables that can live in a register, since nothing takes their address.
    pub in_registers: HashSet<&'a str>,
}

#[derive(Default)]
struct Uses {
    count: usize,
    /// Those that add it to another value, or subtract one from the other.
    sums: usize,
    first_place: Option<Place>,
}

impl<'m, 'a> Facts<'m, 'a> {
    pub fn of(function: &'m Function<'a>, globals: &'m Globals<'m, 'a>) -> Self {
        let mut definitions = HashMap::new();
        let mut uses: HashMap<&str, Uses> = HashMap::new();
        for (index, block) in function.blocks.iter().enumerate() {
            for instruction in &block.instructions {
                definitions.extend(instruction.result.map(|name| (name, (instruction, index))));
                for name in instruction.op.operands().into_iter().filter_map(Operand::local) {
                    let uses = uses.entry(name).or_default();
                    uses.count += 1;
                    uses.sums += usize::from(is_sum_of_two_values(&instruction.op));
                    uses.first_place = uses.first_place.or(instruction.place);
                }
            }
        }
        Self { globals, definitions, uses, in_registers: plain_variables(function) }
    }

    pub fn definition(&self, operand: &Operand) -> Option<&'m Op<'a>> {
        Some(&self.definitions.get(operand.local()?)?.0.op)
    }

    pub fn type_of(&self, name: &str) -> Option<&'m Type> {
        Some(&self.definitions.get(name)?.0.ty)
    }

    pub fn block_of(&self, operand: &Operand) -> Option<usize> {
        Some(self.definitions.get(operand.local()?)?.1)
    }

    pub fn count_uses(&self, operand: &Operand) -> usize {
        operand.local().and_then(|name| self.uses.get(name)).map_or(0, |uses| uses.count)
    }

    pub fn is_only_summed(&self, operand: &Operand) -> bool {
        let uses = operand.local().and_then(|name| self.uses.get(name));
        uses.is_some_and(|uses| uses.sums == uses.count)
    }

    /// What the optimiser moves out of a loop loses its line. It gets that of what uses it, or else
    /// that of what it uses.
    pub fn place(&self, instruction: &Instruction) -> Option<Place> {
        let of_user = || self.uses.get(instruction.result?)?.first_place;
        let of_operand = || {
            let names = instruction.op.operands().into_iter().filter_map(Operand::local);
            names.filter_map(|name| self.definitions.get(name)).find_map(|(source, _)| source.place)
        };
        instruction.place.or_else(of_user).or_else(of_operand)
    }
}

fn is_sum_of_two_values(op: &Op) -> bool {
    matches!(op, Op::Binary { name: "fadd" | "fsub", left, right, .. } if left.local() != right.local())
}

/// The numbers and pointers among the local variables that are only ever loaded and stored.
fn plain_variables<'a>(function: &Function<'a>) -> HashSet<&'a str> {
    let mut widths = HashMap::new();
    for instruction in function.instructions() {
        if let (Some(name), Op::Allocate(ty, _)) = (instruction.result, &instruction.op)
            && ty.bits() > 0
        {
            widths.insert(name, ty.bits());
        }
    }
    for instruction in function.instructions() {
        let access = match &instruction.op {
            Op::Load(access) => Some((access, &instruction.ty)),
            Op::Store(access, value) => Some((access, &value.ty)),
            op if op.is_a_hint() => continue,
            _ => None,
        };
        for operand in instruction.op.operands() {
            let Some(name) = operand.local() else { continue };
            let is_plain = access.is_some_and(|(access, ty)| {
                std::ptr::eq(operand, &access.pointer)
                    && !access.is_volatile
                    && widths.get(name).is_some_and(|width| (1..=*width).contains(&ty.bits()))
            });
            if !is_plain {
                widths.remove(name);
            }
        }
    }
    widths.into_keys().collect()
}
