//! The memory that a block can reach, and which region of it an address aims at.

use super::scratchpad::{Locals, Scratchpad, Stains};
use super::warp::Path;
use crate::checks::{AccessKind, Region};
use crate::job::Job;
use crate::lanes::{self, Row};
use crate::memory::address::{self, Window};
use crate::memory::{Kind, Memory, Written};
use crate::program::Program;

pub struct Spaces<'a> {
    program: &'a Program,
    memory: &'a mut Memory,
    shared: Vec<Option<Scratchpad>>,
    pub arguments: Vec<Vec<u8>>,
}

/// The region around one lane's address.
#[derive(Clone, Copy)]
pub struct Target {
    pub region: Region,
    pub base: u64,
    pub len: usize,
    pub margin: u64,
    /// For local memory, where the region starts in a lane's stack.
    pub start: usize,
}

/// A region's bytes. Only a scratchpad has stains.
pub struct Storage<'a> {
    pub bytes: &'a mut [u8],
    pub written: Option<&'a mut Written>,
    pub stains: Option<&'a mut Stains>,
}

impl<'a> Spaces<'a> {
    pub fn new(job: &'a Job<'a>, memory: &'a mut Memory) -> Self {
        let program = &*job.instance.program;
        let shared = program.shared.iter().enumerate().map(|(index, array)| {
            let len = if index == 0 { job.launch.shared_bytes as usize } else { array.bytes };
            job.kernel.uses_shared.contains(&index).then(|| Scratchpad::new(len))
        });
        Self { program, memory, shared: shared.collect(), arguments: job.arguments.to_vec() }
    }

    pub fn start_block(&mut self) {
        for array in self.shared.iter_mut().flatten() {
            array.reset();
        }
    }

    pub fn shared_stains(&mut self, array: usize) -> Option<&mut Stains> {
        Some(&mut self.shared[array].as_mut()?.stains)
    }

    /// Finds the region that the first of `lanes` aims at.
    #[inline]
    pub fn target(&self, path: &Path, addresses: &mut Row, lanes: u32) -> Target {
        let address = addresses[lanes::first(lanes)];
        let found = match address::window(address) {
            Window::Global => self.global(address),
            Window::Shared => {
                // The hardware keeps 32 bits of a shared address, which makes `s[threadIdx.x - 1]` element -1.
                if address.wrapping_sub(address::SHARED) >> 32 != 0 {
                    let is_shared =
                        |lane: usize| address::window(addresses[lane]) == Window::Shared;
                    for lane in lanes::each(lanes::filter(lanes, is_shared)) {
                        addresses[lane] = address::SHARED + u64::from(addresses[lane] as u32);
                    }
                }
                self.shared_array(address::shared_array(address as u32))
            }
            Window::Local => self.local(path, address),
            Window::Argument => {
                let index = address::slot(address);
                let (region, base) = (Region::Argument(index), address::of_argument(index));
                self.arguments
                    .get(index)
                    .map(|bytes| Target::new(region, base, bytes.len(), address::REACH))
            }
        };
        found.unwrap_or(Target::new(Region::Nowhere, 0, 0, 0))
    }

    fn global(&self, address: u64) -> Option<Target> {
        let (base, buffer) = self.memory.nearest_buffer(address)?;
        let region =
            if buffer.kind == Kind::Freed { Region::Freed(base) } else { Region::Global(base) };
        Some(Target { region, base, len: buffer.len, margin: buffer.margin, start: 0 })
    }

    fn shared_array(&self, index: usize) -> Option<Target> {
        let len = self.shared.get(index)?.as_ref()?.bytes.len();
        let base = address::SHARED + address::of_shared(index);
        Some(Target::new(Region::Shared(index), base, len, address::SHARED_REACH))
    }

    fn local(&self, path: &Path, address: u64) -> Option<Target> {
        let (depth, array) = address::local(address);
        let frame =
            if depth == path.callers.len() { path.frame } else { path.callers.get(depth)?.0 };
        let function = &self.program.functions[frame.function];
        let bytes = match array {
            Some(array) => function.local_arrays.get(array)?.clone(),
            None => 0..function.local_bytes,
        };
        let target = Target::new(
            Region::Local(array),
            address::of_local(depth, array),
            bytes.len(),
            address::REACH,
        );
        Some(Target { start: frame.first_local + bytes.start, ..target })
    }

    /// `None` if nothing there may be touched in this way.
    #[inline]
    pub fn storage<'s>(
        &'s mut self,
        region: Region,
        kind: AccessKind,
        locals: &'s mut Locals,
    ) -> Option<Storage<'s>> {
        let is_read = kind == AccessKind::Read;
        let pad = match region {
            Region::Global(base) => {
                let buffer = self
                    .memory
                    .get_mut(base)
                    .filter(|buffer| is_read || buffer.kind != Kind::Constant)?;
                buffer.version += u64::from(!is_read);
                // The host's own writes to its memory cannot be seen.
                let written = (buffer.kind == Kind::Device).then_some(&mut buffer.written);
                return Some(Storage { bytes: buffer.bytes.all(), written, stains: None });
            }
            Region::Argument(index) if is_read => {
                return Some(Storage {
                    bytes: &mut self.arguments[index],
                    written: None,
                    stains: None,
                });
            }
            Region::Shared(index) => self.shared[index].as_mut()?,
            Region::Local(_) => &mut locals.pad,
            _ => return None,
        };
        Some(Storage {
            bytes: &mut pad.bytes,
            written: Some(&mut pad.written),
            stains: Some(&mut pad.stains),
        })
    }
}

impl Target {
    fn new(region: Region, base: u64, len: usize, reach: u64) -> Self {
        Self { region, base, len, margin: reach - len as u64, start: 0 }
    }
}
