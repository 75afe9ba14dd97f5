//! The host's lines behind a mistake with a buffer: where it was allocated, filled or freed.

use std::collections::BTreeMap;

use first_kernel_words::counted;

use super::errors::{hold, mistake};
use super::{Runtime, is_on};
use crate::driver::process::{Origin, origin};
use crate::driver::{Code, Device};
use crate::job::Job;
use crate::memory::Kind;
use crate::{Access, Finding, FindingKind, Target};

const MOST_LIVES: usize = 1 << 16;
pub const COUNT_BYTES: &str =
    "CUDA's sizes count bytes, not elements: multiply by `sizeof` the element";
const COPIED_OWNER: &str = "a destructor runs for each copy of an object, such as one that is passed by value to a function or a kernel. Pass the plain pointer, or a reference";
const SIZEOF_A_POINTER: &str =
    "`sizeof` a pointer is 8. Multiply the number of elements by `sizeof` one element";

/// By the buffers' addresses.
pub type Lives = BTreeMap<u64, Life>;

#[derive(Default)]
pub struct Life {
    allocated: Origin,
    freed: Origin,
    /// The read of uninitialised memory that its contents come from.
    pub cause: Option<Finding>,
    /// As the last kernel that took it declares them.
    pub element_bytes: Option<usize>,
    /// The last copy or fill and its bytes, if it began at the start.
    pub filled: Option<(Origin, usize)>,
}

/// Whether `short` bytes could be a count of the elements that take `long` bytes.
pub fn is_a_count(short: usize, long: usize) -> bool {
    [2, 4, 8].iter().any(|&size| short.checked_mul(size) == Some(long))
}

impl Runtime {
    pub fn note_allocation(&mut self, base: u64) {
        if is_on() {
            if self.buffers.len() == MOST_LIVES {
                self.buffers.pop_last();
            }
            self.buffers.insert(base, Life { allocated: origin(), ..Life::default() });
        }
    }

    pub fn note_elements(&mut self, job: &Job) {
        for (parameter, bytes) in job.kernel.parameters.iter().zip(job.arguments) {
            if let Some(life) = self.buffers.get_mut(&address_in(bytes)) {
                let number = parameter.declared.as_ref().and_then(|declared| declared.number);
                life.element_bytes = number.map(|number| number.bytes());
            }
        }
    }

    pub fn note_free(&mut self, base: u64) {
        if let Some(life) = self.buffers.get_mut(&base) {
            life.freed = origin();
        }
    }

    pub(super) fn add_allocation(&self, finding: &mut Finding, base: u64, len: usize) {
        if let Some(life) = self.buffers.get(&base) {
            let text = format!("it is allocated here, with {}", counted(len, "byte"));
            finding.add_line(&life.allocated, &text);
        }
    }

    pub(super) fn add_free(&self, finding: &mut Finding, base: u64) {
        if let Some(life) = self.buffers.get(&base) {
            finding.add_line(&life.freed, "it is freed here");
            if life.freed.line.as_ref().is_some_and(|line| line.is_in_destructor) {
                finding.help = COPIED_OWNER.into();
            }
        }
    }
}

impl Device {
    pub(in crate::driver) fn add_host_cause(&self, finding: &mut Finding, job: &Job) {
        let mut arguments = job.arguments.iter().map(|bytes| address_in(bytes));
        if finding.kind == FindingKind::InvalidPointer
            && let Some(name) = arguments.find_map(|address| self.runtime.variable_at(address))
        {
            finding.help = format!(
                "on the host, `{name}` names the host's own copy. Use it by name in the kernel, or pass the address from `cudaGetSymbolAddress`"
            );
        }
        let mut accesses = finding.sites.iter().filter_map(|site| site.access.as_ref());
        let Some(Access { target: Some(Target::Argument(index)), element_bytes, .. }) =
            accesses.next().cloned()
        else {
            return;
        };
        let address = address_in(&job.arguments[index]);
        let Some((base, buffer)) = self.memory.nearest_buffer(address).filter(|_| is_on()) else {
            return;
        };
        match (finding.kind, self.runtime.buffers.get(&base).and_then(|life| life.filled.as_ref()))
        {
            (FindingKind::UseAfterFree, _) => self.runtime.add_free(finding, base),
            (FindingKind::OutOfBounds, _) => {
                self.runtime.add_allocation(finding, base, buffer.len);
                if element_bytes > 1 && counts_of(job).contains(&(buffer.len as u64)) {
                    finding.help = COUNT_BYTES.into();
                } else if buffer.len == 8 && element_bytes < 8 {
                    finding.help = SIZEOF_A_POINTER.into();
                }
            }
            (FindingKind::UnwrittenRead, Some((origin, len))) if *len < buffer.len => {
                finding.add_line(origin, &format!("this fills {len} of its {} bytes", buffer.len));
                if len * element_bytes == buffer.len {
                    finding.help = COUNT_BYTES.into();
                } else if *len == 8 {
                    finding.help = SIZEOF_A_POINTER.into();
                }
            }
            _ => {}
        }
    }

    pub(in crate::driver) fn refuse_free(&self, address: u64) -> Code {
        let found = self.memory.nearest_buffer(address).filter(|(base, _)| *base == address);
        let kind = found.map(|(_, buffer)| buffer.kind);
        if kind == Some(Kind::Freed) || self.dying.contains(&address) {
            let mut finding = mistake("a buffer is freed twice", "free each buffer once");
            self.runtime.add_free(&mut finding, address);
            return hold(Code::INVALID_VALUE, finding);
        }
        let help = match kind {
            Some(Kind::Pinned) => "free pinned memory with `cudaFreeHost`",
            Some(Kind::Device | Kind::Managed) => "free this memory with `cudaFree`",
            _ => "give it a pointer just as CUDA returned it. Memory from `malloc` needs `free`",
        };
        // The memory only stays allocated.
        let finding = mistake("this call cannot free this memory", help);
        hold(Code::INVALID_VALUE, Finding { is_warning: true, ..finding })
    }
}

pub fn address_in(argument: &[u8]) -> u64 {
    argument.try_into().map_or(0, u64::from_le_bytes)
}

/// The numbers that could be how many elements a launch works on.
fn counts_of(job: &Job) -> Vec<u64> {
    let number = |bytes: &Vec<u8>| match bytes[..].try_into() {
        Ok(four) => Some(u32::from_le_bytes(four).into()),
        Err(_) => bytes[..].try_into().ok().map(u64::from_le_bytes),
    };
    let numbers = Vec::from_iter(job.arguments.iter().filter_map(number));
    let mut counts = vec![job.launch.blocks() * u64::from(job.launch.block_threads())];
    for &first in &numbers {
        counts.extend(numbers.iter().map(|second| second.saturating_mul(first)).chain([first]));
    }
    counts
}
