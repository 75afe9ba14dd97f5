//! Moves data between a warp's registers and one region of memory.

use super::warp::Frame;
use crate::lanes::{self, Row};
use crate::program::{Action, Input, MemoryOp};

/// A lane outside `valid` reads zero and writes nothing.
pub struct Transfer<'a> {
    pub op: &'a MemoryOp,
    pub frame: Frame,
    /// Where each lane's access starts in the region's bytes.
    pub places: &'a Row,
    pub lanes: u32,
    pub valid: u32,
    pub constants: &'a [Row],
    pub is_shared: bool,
}

impl Transfer<'_> {
    /// Returns the lanes whose write left memory as it was.
    #[inline]
    pub fn carry_out(&self, registers: &mut [Row], memory: &mut [u8]) -> u32 {
        let ty = self.op.ty;
        let mut changed = 0;
        match &self.op.action {
            Action::Load(targets) => {
                for (part, to) in targets.iter().enumerate() {
                    let Some(to) = to else { continue };
                    self.load(&mut registers[self.frame.row(*to)], memory, part);
                }
            }
            Action::Store { from, .. } => {
                for (part, &from) in from.iter().enumerate() {
                    changed |= self.store(self.read(registers, from), memory, part);
                }
            }
            Action::Atomic { to, from, update, .. } => {
                let [b, c] = from.map(|input| self.read(registers, input));
                let mut olds = [0; 32];
                for lane in lanes::each(self.valid) {
                    let bytes = self.element(memory, lane, 0);
                    olds[lane] = read_bits(bytes);
                    let new = update([olds[lane], b[lane], c[lane], self.is_shared.into()]);
                    changed |= u32::from(new & ty.mask() != olds[lane]) << lane;
                    write_bits(bytes, new);
                }
                lanes::blend(&mut registers[self.frame.row(*to)], &olds, self.lanes);
            }
        }
        self.valid & !changed
    }

    fn load(&self, row: &mut Row, memory: &mut [u8], part: usize) {
        let ty = self.op.ty;
        // A whole warp of four-byte elements is by far the commonest access.
        if self.valid == lanes::ALL && ty.bytes() == 4 && !ty.is_signed() {
            let words = &memory.as_chunks().0[part..];
            for (value, place) in row.iter_mut().zip(self.places) {
                *value = u32::from_le_bytes(words[*place as usize / 4]).into();
            }
            return;
        }
        for lane in lanes::each(self.lanes & !self.valid) {
            row[lane] = 0;
        }
        for lane in lanes::each(self.valid) {
            row[lane] = ty.extend(read_bits(self.element(memory, lane, part)));
        }
    }

    /// Returns the lanes that changed something.
    fn store(&self, row: &Row, memory: &mut [u8], part: usize) -> u32 {
        let ty = self.op.ty;
        let mut changed = 0;
        if self.valid == lanes::ALL && ty.bytes() == 4 {
            let words = &mut memory.as_chunks_mut().0[part..];
            for (lane, (value, place)) in row.iter().zip(self.places).enumerate() {
                let new = (*value as u32).to_le_bytes();
                changed |=
                    u32::from(std::mem::replace(&mut words[*place as usize / 4], new) != new)
                        << lane;
            }
            return changed;
        }
        for lane in lanes::each(self.valid) {
            let bytes = self.element(memory, lane, part);
            changed |= u32::from(read_bits(bytes) != row[lane] & ty.mask()) << lane;
            write_bits(bytes, row[lane]);
        }
        changed
    }

    #[inline]
    fn read<'r>(&'r self, registers: &'r [Row], input: Input) -> &'r Row {
        match input {
            Input::Register(register) => &registers[self.frame.row(register)],
            Input::Constant(index) => &self.constants[index as usize],
        }
    }

    #[inline]
    fn element<'m>(&self, memory: &'m mut [u8], lane: usize, part: usize) -> &'m mut [u8] {
        let size = self.op.ty.bytes();
        &mut memory[self.places[lane] as usize + part * size..][..size]
    }
}

#[inline]
pub fn read_bits(bytes: &[u8]) -> u64 {
    match *bytes {
        [a, b, c, d] => u32::from_le_bytes([a, b, c, d]).into(),
        [a, b, c, d, e, f, g, h] => u64::from_le_bytes([a, b, c, d, e, f, g, h]),
        _ => bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte)),
    }
}

#[inline]
fn write_bits(bytes: &mut [u8], bits: u64) {
    for (to, from) in bytes.iter_mut().zip(bits.to_le_bytes()) {
        *to = from;
    }
}
