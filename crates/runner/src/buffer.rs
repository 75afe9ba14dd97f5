//! A buffer on the host, between launches.

use std::ops::Range;

use first_kernel_sim::{Field, Layout};

use super::description::Contents;
use super::fill;
use super::value::Value;

/// A buffer before it has any memory.
pub struct Blueprint {
    /// No other buffer of the file has it.
    pub name: String,
    /// The launch line that makes it.
    pub line: usize,
    pub layout: Layout,
    pub len: usize,
    /// The length of a row, if it has rows.
    pub width: Option<usize>,
    pub contents: Contents,
}

pub struct Buffer<'a> {
    pub blueprint: &'a Blueprint,
    pub bytes: Vec<u8>,
    /// For each byte. `None` once all are written, or once nobody can tell.
    pub is_written: Option<Vec<bool>>,
}

impl<'a> Buffer<'a> {
    pub fn new(blueprint: &'a Blueprint, seed: u64) -> Self {
        let bytes = fill::bytes(&blueprint.contents, &blueprint.layout, blueprint.len, seed);
        let is_output = blueprint.contents == Contents::Unwritten;
        let is_written = is_output.then(|| vec![false; bytes.len()]);
        Self { blueprint, bytes, is_written }
    }

    /// `gaps` are the runs of bytes that are still unwritten.
    pub fn set_unwritten(&mut self, gaps: &[Range<usize>]) {
        self.is_written = None;
        for gap in gaps {
            let flags = self.is_written.get_or_insert_with(|| vec![true; self.bytes.len()]);
            flags[gap.clone()].fill(false);
        }
    }

    /// Where one number of one element lies.
    pub fn place(&self, element: usize, field: &Field) -> Range<usize> {
        let start = element * self.blueprint.layout.bytes + field.offset;
        start..start + field.scalar.bytes()
    }

    /// `None` if it is unwritten.
    pub fn value(&self, element: usize, field: &Field) -> Option<Value> {
        let place = self.place(element, field);
        if let Some(flags) = &self.is_written
            && flags[place.clone()].contains(&false)
        {
            return None;
        }
        Some(Value::read(field.scalar, &self.bytes[place]))
    }

    /// The elements of which no byte is written. A kernel may well leave part of a struct alone.
    pub fn unwritten_elements(&self) -> Vec<Range<i64>> {
        let mut runs: Vec<Range<i64>> = Vec::new();
        let Some(flags) = &self.is_written else { return runs };
        for (index, element) in (0..).zip(flags.chunks(self.blueprint.layout.bytes)) {
            if element.contains(&true) {
                continue;
            }
            match runs.last_mut() {
                Some(run) if run.end == index => run.end += 1,
                _ => runs.push(index..index + 1),
            }
        }
        runs
    }
}
