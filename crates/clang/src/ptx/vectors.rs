//! Which of a block's loads, or stores, become one. LLVM takes a `float4` apart, and leaves it to
//! the back end to move it in one piece.

use std::collections::HashMap;
use std::ops::Range;

use super::addresses::{Root, Term};
use super::facts::Facts;
use crate::llvm::{Block, Op};

const WIDEST: u64 = 16;
/// How many instructions an access may move.
const REACH: usize = 256;

/// Accesses that lie side by side. Loads are made at the first of them, and stores at the last.
pub struct Vector {
    /// The index in the block of each element's access. A load may leave an element unused.
    pub members: Vec<Option<usize>>,
    /// The member in whose place the whole is made.
    pub lead: usize,
}

struct Touch<'a> {
    root: Root<'a>,
    /// Accesses with the same number differ only in their offsets.
    base: usize,
    bytes: Range<i64>,
    is_store: bool,
    is_shared: bool,
    align: u64,
    /// It may still join others.
    is_free: bool,
}

enum Effect<'a> {
    None,
    Touches(Touch<'a>),
    /// Nothing may move past it.
    Unknown,
}

struct Joiner<'a> {
    effects: Vec<Effect<'a>>,
    /// The accesses at each base and offset, in order.
    by_place: HashMap<(usize, i64), Vec<usize>>,
}

pub fn find<'a>(block: &Block<'a>, facts: &Facts<'_, 'a>) -> Vec<Vector> {
    let mut joiner = Joiner::new(block, facts);
    let mut vectors = Vec::new();
    // Loads come first, so that stores see where those end up.
    for is_store in [false, true] {
        for length in [4, 2] {
            for head in 0..block.instructions.len() {
                vectors.extend(joiner.join(head, length, is_store));
            }
        }
    }
    vectors
}

impl<'a> Joiner<'a> {
    fn new(block: &Block<'a>, facts: &Facts<'_, 'a>) -> Self {
        let mut bases: HashMap<(Root, Vec<Term>), usize> = HashMap::new();
        let mut joiner = Self { effects: Vec::new(), by_place: HashMap::new() };
        for (index, instruction) in block.instructions.iter().enumerate() {
            let (access, ty, is_store) = match &instruction.op {
                Op::Load(access) if !access.is_volatile => (access, &instruction.ty, false),
                Op::Store(access, value) if !access.is_volatile => (access, &value.ty, true),
                op => {
                    joiner.effects.push(if is_pure(op) { Effect::None } else { Effect::Unknown });
                    continue;
                }
            };
            let address = facts.address(&access.pointer);
            let (root, start) = (address.root, address.offset);
            let align = access.align.max(facts.known_alignment(&address));
            let is_whole = u64::from(ty.bits()) == ty.bytes * 8 && ty.bytes > 0;
            let next_base = bases.len();
            let base = *bases.entry((root, address.terms)).or_insert(next_base);
            joiner.by_place.entry((base, start)).or_default().push(index);
            joiner.effects.push(Effect::Touches(Touch {
                root,
                base,
                bytes: start..start.saturating_add(ty.bytes as i64),
                is_store,
                is_shared: facts.is_shared(&access.pointer),
                align,
                is_free: is_whole && !matches!(root, Root::LocalVariable(_)),
            }));
        }
        joiner
    }

    fn touch(&self, index: usize) -> Option<&Touch<'a>> {
        match &self.effects[index] {
            Effect::Touches(touch) => Some(touch),
            _ => None,
        }
    }

    /// Tries a vector whose first element is the access at `head`.
    fn join(&mut self, head: usize, length: i64, is_store: bool) -> Option<Vector> {
        let first = self.touch(head).filter(|touch| touch.is_free && touch.is_store == is_store)?;
        let element = first.bytes.end - first.bytes.start;
        let whole = first.bytes.start..first.bytes.start.checked_add(element * length)?;
        if (element * length) as u64 > first.align.min(WIDEST) {
            return None;
        }
        let mut members = vec![Some(head)];
        for position in 1..length {
            members.push(self.neighbour(head, first, whole.start + position * element));
        }
        let present: Vec<usize> = members.iter().flatten().copied().collect();
        // A shared array may end before the fourth element.
        let may_leave_a_gap = !is_store && length == 4 && !first.is_shared;
        if present.len() + usize::from(may_leave_a_gap) < members.len() {
            return None;
        }
        let lead = if is_store { *present.iter().max()? } else { *present.iter().min()? };
        if !present.iter().all(|&member| self.can_move(member, lead)) {
            return None;
        }
        for member in present {
            if let Effect::Touches(touch) = &mut self.effects[member] {
                touch.is_free = false;
                if member == lead {
                    touch.bytes = whole.clone();
                }
            }
        }
        Some(Vector { members, lead })
    }

    /// The nearest access like `first` that starts at this offset.
    fn neighbour(&self, head: usize, first: &Touch, offset: i64) -> Option<usize> {
        let is_alike = |touch: &Touch| {
            let has_its_size = touch.bytes.end - offset == first.bytes.end - first.bytes.start;
            touch.is_free && touch.is_store == first.is_store && has_its_size
        };
        let all = self.by_place.get(&(first.base, offset))?;
        let start = all.partition_point(|index| index + REACH < head);
        let near = all[start..].iter().copied().take_while(|index| *index < head + REACH);
        let alike = near.filter(|&index| self.touch(index).is_some_and(is_alike));
        alike.min_by_key(|index| index.abs_diff(head))
    }

    fn can_move(&self, from: usize, to: usize) -> bool {
        let Some(moving) = self.touch(from) else { return false };
        (from.min(to) + 1..from.max(to)).all(|passed| match &self.effects[passed] {
            Effect::None => true,
            Effect::Touches(other) => !(moving.is_store || other.is_store) || moving.avoids(other),
            Effect::Unknown => false,
        })
    }
}

impl Touch<'_> {
    fn avoids(&self, other: &Self) -> bool {
        if self.base == other.base {
            return self.bytes.end <= other.bytes.start || other.bytes.end <= self.bytes.start;
        }
        let is_named = |root| matches!(root, Root::Variable(_) | Root::LocalVariable(_));
        // Two `extern __shared__` names are one array.
        let are_both_shared = self.is_shared && other.is_shared;
        self.root != other.root && is_named(self.root) && is_named(other.root) && !are_both_shared
    }
}

fn is_pure(op: &Op) -> bool {
    match op {
        Op::Load(_) | Op::Store(..) | Op::Atomic(..) => false,
        Op::Call { .. } => op.intrinsic().is_some_and(|name| {
            !name.starts_with("mem") && (!name.starts_with("nvvm.") || name.contains(".sreg."))
        }),
        _ => true,
    }
}
