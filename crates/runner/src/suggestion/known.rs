//! What a whole program's own launch says about a kernel's.

use first_kernel_cuda_source::launches::HostLaunch;
use first_kernel_cuda_source::lexer::{is_name, tokens};

use crate::description::Literal;
use crate::signature::{Signature, Takes};

/// A launch to suggest. Each part is `None` if the program does not show it.
pub struct Known<'a> {
    pub signature: &'a Signature<'a>,
    pub is_from_the_program: bool,
    pub grid: Option<[u32; 3]>,
    pub block: Option<[u32; 3]>,
    pub shared_bytes: Option<u32>,
    /// For each parameter, its number.
    pub values: Vec<Option<Literal>>,
    /// For each parameter, the program's name for its buffer.
    pub buffers: Vec<Option<String>>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    Grid(usize),
    Block(usize),
    Shared,
    Value(usize),
}

impl<'a> Known<'a> {
    pub fn new(signature: &'a Signature<'a>, launch: Option<&HostLaunch>) -> Self {
        let count = signature.parameters.len();
        let variable = |index: usize| {
            let text = &launch?.arguments[index].text;
            matches!(tokens(text)[..], [word] if is_name(word) && !["nullptr", "NULL"].contains(&word)).then(|| text.clone())
        };
        Self {
            signature,
            is_from_the_program: launch.is_some(),
            grid: None,
            block: None,
            shared_bytes: None,
            values: vec![None; count],
            buffers: (0..count).map(variable).collect(),
        }
    }

    /// The parts that a compiler might compute, each with its expression.
    pub fn questions(&self, launch: &HostLaunch) -> Vec<(Part, String)> {
        let closed = |place: usize| launch.configuration.get(place)?.closed.as_ref();
        let mut questions = Vec::new();
        for (axis, field) in ["x", "y", "z"].into_iter().enumerate() {
            let of = |sizes| format!("dim3({sizes}).{field}");
            questions.extend(closed(0).map(|grid| (Part::Grid(axis), of(grid))));
            questions.extend(closed(1).map(|block| (Part::Block(axis), of(block))));
        }
        questions.extend(closed(2).map(|bytes| (Part::Shared, bytes.clone())));
        for (index, parameter) in self.signature.parameters.iter().enumerate() {
            if matches!(&parameter.takes, Takes::Value(layout) if layout.fields.len() == 1) {
                let value = launch.arguments[index].closed.clone();
                questions.extend(value.map(|value| (Part::Value(index), value)));
            }
        }
        questions
    }

    pub fn learn(&mut self, part: Part, value: Literal) {
        let size = value.real() as u32;
        match part {
            Part::Grid(axis) => self.grid.get_or_insert([1; 3])[axis] = size,
            Part::Block(axis) => self.block.get_or_insert([1; 3])[axis] = size,
            Part::Shared => self.shared_bytes = Some(size),
            Part::Value(index) => self.values[index] = Some(value),
        }
    }
}
