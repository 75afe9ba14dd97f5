//! A warp's state. Lanes at one instruction with one call stack form a path, and run together.

use std::cmp::Ordering;
use std::collections::VecDeque;

use super::async_copies::AsyncCopies;
use super::marks::Marks;
use super::scratchpad::Locals;
use crate::lanes::{self, Row};
use crate::program::{Function, Input, Pc, Program, Register};
use crate::types::Type;

/// Stands in for a value that CUDA leaves undefined. It is huge as an integer and as a float.
pub const JUNK: u64 = 0x7ead_beef_7ead_beef;

pub struct Warp {
    pub index: usize,
    /// The lanes that exist and have not exited.
    pub alive: u32,
    pub paths: Vec<Path>,
    /// The frames' rows, stacked. A lane keeps to its own column, so paths may overlap.
    pub registers: Vec<Row>,
    pub marks: Marks,
    pub locals: Locals,
    pub copies: AsyncCopies,
    /// The lanes that have exited, and the last branch that each group took on its way.
    pub departures: Vec<(u32, Pc)>,
    /// The latest stores to local memory, which is where `printf`'s arguments are put.
    pub local_stores: VecDeque<LocalStore>,
}

#[derive(Clone, Copy)]
pub struct LocalStore {
    /// In a lane's stack.
    pub offset: usize,
    pub ty: Type,
    pub is_literal: bool,
    /// Those that made it, and have not printed since.
    pub lanes: u32,
}

#[derive(Clone)]
pub struct Path {
    pub lanes: u32,
    pub pc: Pc,
    pub frame: Frame,
    /// Each caller's frame and its call instruction, outermost first.
    pub callers: Vec<(Frame, Pc)>,
    pub state: State,
    /// In this pass of its loop it has looked at memory that another thread must change.
    pub is_polling: bool,
    /// It was spinning, and lets every other path have a turn.
    pub has_yielded: bool,
    /// The last conditional branch that it met in the kernel itself.
    pub last_branch: Option<Pc>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Frame {
    pub function: usize,
    pub first_row: usize,
    pub first_local: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum State {
    Ready,
    AtBarrier,
    /// At a shuffle, vote or `__syncwarp`, waiting for the lanes of this mask.
    Meeting(u32),
}

impl Frame {
    /// Where one of its registers is in the warp's stack of rows.
    #[inline]
    pub fn row(self, register: Register) -> usize {
        self.first_row + register as usize
    }
}

impl Warp {
    pub fn new(index: usize) -> Self {
        Self {
            index,
            alive: 0,
            paths: Vec::new(),
            registers: Vec::new(),
            marks: Marks::default(),
            locals: Locals::default(),
            copies: AsyncCopies::default(),
            departures: Vec::new(),
            local_stores: VecDeque::new(),
        }
    }

    pub fn start(&mut self, program: &Program, kernel: usize, block_threads: u32) {
        let function = &program.functions[kernel];
        let frame = Frame { function: kernel, first_row: 0, first_local: 0 };
        self.alive = lanes::ALL >> (32 - (block_threads - self.index as u32 * 32).min(32));
        self.reserve(frame, function, self.alive);
        let pc = function.entry.unwrap_or_default();
        self.paths.push(Path {
            lanes: self.alive,
            pc,
            frame,
            callers: Vec::new(),
            state: State::Ready,
            is_polling: false,
            has_yielded: false,
            last_branch: None,
        });
        self.departures.clear();
        self.copies = AsyncCopies::default();
    }

    /// Makes room for a frame, in which nothing is set yet.
    pub fn reserve(&mut self, frame: Frame, function: &Function, lanes: u32) {
        let end = frame.row(function.registers);
        if self.registers.len() < end {
            self.registers.resize(end, [JUNK; 32]);
        }
        self.marks.unset(frame.first_row..end, lanes);
        if function.local_bytes > 0 {
            self.locals.reserve(frame.first_local, function.local_bytes, lanes);
        }
    }

    #[inline]
    pub fn read<'a>(&'a self, constants: &'a [Row], frame: Frame, input: Input) -> &'a Row {
        match input {
            Input::Register(register) => &self.registers[frame.row(register)],
            Input::Constant(index) => &constants[index as usize],
        }
    }

    /// The lanes in which an operand is marked.
    #[inline]
    pub fn marked(&self, frame: Frame, input: Input) -> u32 {
        match input {
            Input::Register(register) => self.marks.lanes(frame.row(register)),
            Input::Constant(_) => 0,
        }
    }

    #[inline]
    pub fn row(&self, frame: Frame, register: Register) -> &Row {
        &self.registers[frame.row(register)]
    }

    /// A register to write, and operands to read, none of which may be that register.
    #[inline]
    pub fn borrow<'a>(
        &'a mut self,
        constants: &'a [Row],
        frame: Frame,
        to: Register,
        from: &[Input; 4],
    ) -> (&'a mut Row, [&'a Row; 4]) {
        let (below, rest) = self.registers[frame.first_row..].split_at_mut(to as usize);
        let (target, above) = rest.split_at_mut(1);
        let (below, above) = (&*below, &*above);
        let read = |input| match input {
            Input::Register(register) if register < to => &below[register as usize],
            Input::Register(register) => &above[(register - to - 1) as usize],
            Input::Constant(index) => &constants[index as usize],
        };
        (&mut target[0], [read(from[0]), read(from[1]), read(from[2]), read(from[3])])
    }

    /// Gives the lanes one value, with no mark.
    #[inline]
    pub fn fill(&mut self, frame: Frame, register: Register, value: u64, lanes: u32) {
        let row = &mut self.registers[frame.row(register)];
        if lanes == lanes::ALL {
            row.fill(value);
        } else {
            lanes::each(lanes).for_each(|lane| row[lane] = value);
        }
        self.marks.clear(frame.row(register), lanes);
    }

    /// Gives the lanes values with no mark.
    #[inline]
    pub fn write(&mut self, frame: Frame, register: Register, values: &Row, lanes: u32) {
        lanes::blend(&mut self.registers[frame.row(register)], values, lanes);
        self.marks.clear(frame.row(register), lanes);
    }

    /// Copies one row's lanes to another, with their marks.
    #[inline]
    pub fn copy(&mut self, from: usize, to: usize, lanes: u32) {
        if let Ok([source, target]) = self.registers.get_disjoint_mut([from, to]) {
            lanes::blend(target, source, lanes);
            self.marks.copy(from, to, lanes);
        }
    }

    pub fn exit(&mut self, path: &mut Path) {
        self.departures.extend(path.last_branch.map(|branch| (path.lanes, branch)));
        self.alive &= !std::mem::take(&mut path.lanes);
    }

    /// Removes the path that is furthest behind, joined with any that stand at the same place.
    pub fn take_next(&mut self, program: &Program) -> Option<Path> {
        let mut path = self.paths.swap_remove(self.earliest(program)?);
        self.paths.retain(|other| {
            let joins = other.state == State::Ready && other.is_at(&path);
            path.lanes |= if joins { other.lanes } else { 0 };
            !joins
        });
        Some(path)
    }

    pub fn earliest(&self, program: &Program) -> Option<usize> {
        let ready = self
            .paths
            .iter()
            .enumerate()
            .filter(|(_, path)| path.state == State::Ready && !path.has_yielded);
        ready.min_by(|(_, a), (_, b)| a.progress(b, program)).map(|(index, _)| index)
    }

    /// Leaves `lanes` of `path` behind as a path of their own, and returns that path.
    pub fn split(&mut self, path: &mut Path, lanes: u32) -> &mut Path {
        path.lanes &= !lanes;
        self.paths.push_mut(Path { lanes, ..path.clone() })
    }
}

impl Path {
    pub fn is_at(&self, other: &Self) -> bool {
        self.pc == other.pc && self.callers == other.callers
    }

    #[inline]
    pub fn progress(&self, other: &Self, program: &Program) -> Ordering {
        let rank = |pc: Pc| program.code[pc as usize].rank;
        let shared_depth =
            self.callers.iter().zip(&other.callers).take_while(|(a, b)| a.1 == b.1).count();
        let position = |path: &Self| {
            let caller = path.callers.get(shared_depth);
            (rank(caller.map_or(path.pc, |&(_, call)| call)), caller.is_some())
        };
        position(self).cmp(&position(other))
    }

    /// The instruction to blame: this one, or in NVIDIA's library code the reader's call to it.
    #[inline]
    pub fn site(&self, program: &Program) -> Pc {
        let outwards =
            std::iter::once(self.pc).chain(self.callers.iter().rev().map(|&(_, call)| call));
        outwards
            .into_iter()
            .find(|&pc| program.code[pc as usize].place.line != 0)
            .unwrap_or(self.pc)
    }
}
