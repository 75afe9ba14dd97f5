//! Launch lines whose buffers are still being sized.

use super::candidates::{Candidate, Fill, threads};
use super::known::Known;
use crate::signature::Takes;
use crate::value::whole_range;

#[derive(Clone, Default)]
pub struct Draft {
    launches: Vec<Launch>,
    /// In the order of their first use, as in a plan.
    pub buffers: Vec<Buffer>,
}

#[derive(Clone)]
struct Launch {
    /// Up to the bracket that opens the arguments.
    head: String,
    arguments: Vec<Argument>,
}

#[derive(Clone, PartialEq)]
enum Argument {
    Value(String),
    Buffer(usize),
}

#[derive(Clone)]
pub struct Buffer {
    /// The program's name for it.
    name: Option<String>,
    /// Such as `<float4>`, where the signature gives no type.
    element: &'static str,
    is_integer: bool,
    pub len: usize,
    pub fill: Fill,
}

impl Draft {
    pub fn add(&mut self, known: &Known, candidate: &Candidate) {
        let Candidate { grid, block, shared_bytes, fill, .. } = *candidate;
        let mut arguments = Vec::new();
        for (index, parameter) in known.signature.parameters.iter().enumerate() {
            let Takes::Buffer { element, .. } = &parameter.takes else {
                arguments.extend(candidate.values[index].clone().map(Argument::Value));
                continue;
            };
            let name = known.buffers[index].clone();
            let earlier = self.buffers.iter().position(|one| name.is_some() && one.name == name);
            arguments.push(Argument::Buffer(earlier.unwrap_or(self.buffers.len())));
            if earlier.is_none() {
                let first = element.as_ref().and_then(|layout| layout.fields.first());
                self.buffers.push(Buffer {
                    name,
                    element: if element.is_some() { "" } else { "<float4>" },
                    is_integer: first.is_some_and(|field| whole_range(field.number).is_some()),
                    len: threads(grid).saturating_mul(threads(block)) as usize,
                    fill,
                });
            }
        }
        let shared = if shared_bytes > 0 { format!(", {shared_bytes}") } else { String::new() };
        let head =
            format!("{}<<<{}, {}{shared}>>>", known.signature.name, sizes(grid), sizes(block));
        self.launches.push(Launch { head, arguments });
    }

    /// What follows `launch:` in each line.
    pub fn lines(&self) -> Vec<String> {
        let all = Vec::from_iter(self.launches.iter().flat_map(|launch| &launch.arguments));
        let mut made = 0;
        let mut text_of = |argument: &Argument| match argument {
            Argument::Value(text) => text.clone(),
            Argument::Buffer(index) => {
                let buffer = &self.buffers[*index];
                let is_shared = all.iter().filter(|other| **other == argument).count() > 1;
                let is_new = *index == made;
                made += usize::from(is_new);
                match buffer.name.as_ref().filter(|_| is_shared) {
                    Some(name) if is_new => format!("{name} = {}", buffer.recipe()),
                    Some(name) => name.clone(),
                    None => buffer.recipe(),
                }
            }
        };
        let line = |launch: &Launch| {
            format!(
                "{}({})",
                launch.head,
                Vec::from_iter(launch.arguments.iter().map(&mut text_of)).join(", ")
            )
        };
        self.launches.iter().map(line).collect()
    }
}

impl Buffer {
    fn recipe(&self) -> String {
        let Self { element, len, .. } = self;
        match (self.fill, self.is_integer) {
            (Fill::Zeros, _) => format!("zeros{element}({len})"),
            (Fill::Counting, true) => format!("counting({len})"),
            (Fill::Small, true) => format!("random({len}, 0..2)"),
            (Fill::Counting, false) => format!("random{element}({len})"),
            (Fill::Small, false) => format!("random{element}({len}, 0..1)"),
        }
    }
}

pub fn sizes(sizes: [u32; 3]) -> String {
    match sizes {
        [x, 1, 1] => x.to_string(),
        [x, y, 1] => format!("({x}, {y})"),
        [x, y, z] => format!("({x}, {y}, {z})"),
    }
}
