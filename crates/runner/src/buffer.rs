//! A buffer on the host, between launches.

use std::ops::Range;

use first_kernel_types::{Field, Layout};

use super::description::Contents;
use super::fill;
use super::value::Value;

/// A buffer before it has any memory.
#[derive(Clone)]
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
    /// For random contents.
    pub seed: u64,
}

pub struct Buffer {
    pub blueprint: Blueprint,
    pub bytes: Vec<u8>,
    /// The runs of bytes that nothing has written, in order. There are none once nobody can tell.
    pub unwritten: Vec<Range<usize>>,
    /// Whether a launch on the simulator has written to it.
    pub is_changed: bool,
}

impl Buffer {
    pub fn new(blueprint: Blueprint) -> Self {
        let bytes =
            fill::bytes(&blueprint.contents, &blueprint.layout, blueprint.len, blueprint.seed);
        let is_output = blueprint.contents == Contents::Unwritten;
        let unwritten = Vec::from_iter(is_output.then_some(0..bytes.len()));
        Self { blueprint, bytes, unwritten, is_changed: false }
    }

    /// Where one number of one element lies.
    pub fn place(&self, element: usize, field: &Field) -> Range<usize> {
        let start = element * self.blueprint.layout.bytes + field.offset;
        start..start + field.number.bytes()
    }

    /// `None` if it is unwritten.
    pub fn value(&self, element: usize, field: &Field) -> Option<Value> {
        Some(Value::read(field.number, &self.bits(element, field)?.to_le_bytes()))
    }

    pub fn bits(&self, element: usize, field: &Field) -> Option<u64> {
        let place = self.place(element, field);
        let next_gap =
            self.unwritten.get(self.unwritten.partition_point(|gap| gap.end <= place.start));
        if next_gap.is_some_and(|gap| gap.start < place.end) {
            return None;
        }
        let mut bits = [0; 8];
        bits[..place.len()].copy_from_slice(&self.bytes[place]);
        Some(u64::from_le_bytes(bits))
    }

    /// The elements of which no byte is written. A kernel may well leave part of a struct alone.
    pub fn unwritten_elements(&self) -> Vec<Range<i64>> {
        let size = self.blueprint.layout.bytes;
        let inside = |gap: &Range<usize>| gap.start.div_ceil(size) as i64..(gap.end / size) as i64;
        self.unwritten.iter().map(inside).filter(|elements| !elements.is_empty()).collect()
    }
}
