//! One launch of a plan.

use first_kernel_sim::Launch;

use crate::description::Line;
use crate::signature::Signature;

pub struct Step<'a> {
    pub line: Line,
    pub signature: &'a Signature<'a>,
    pub launch: Launch,
    pub arguments: Vec<Passed>,
    pub fills: Vec<Fill>,
}

#[derive(PartialEq)]
pub enum Passed {
    Value(Vec<u8>),
    /// Its place among the plan's buffers.
    Buffer(usize),
    /// Its bytes, and for each pointer in it an offset and a buffer's place.
    Struct(Vec<u8>, Vec<(usize, usize)>),
}

/// What a `__constant__` or `__device__` variable is given before the launch.
pub struct Fill {
    pub name: String,
    /// Its name in the optimised build's PTX.
    pub symbol: String,
    pub bytes: Vec<u8>,
}

impl Passed {
    /// What the kernel receives, given each buffer's address.
    pub fn bytes(&self, address_of: impl Fn(usize) -> u64) -> Vec<u8> {
        match self {
            Self::Value(bytes) => bytes.clone(),
            Self::Buffer(buffer) => address_of(*buffer).to_le_bytes().into(),
            Self::Struct(bytes, pointers) => {
                let mut bytes = bytes.clone();
                for &(offset, buffer) in pointers {
                    bytes[offset..][..size_of::<u64>()]
                        .copy_from_slice(&address_of(buffer).to_le_bytes());
                }
                bytes
            }
        }
    }
}

impl Step<'_> {
    pub fn threads(&self) -> u64 {
        let sizes = self.launch.grid.into_iter().chain(self.launch.block);
        sizes.map(u64::from).fold(1, u64::saturating_mul)
    }

    pub fn passes(&self, buffer: usize) -> bool {
        self.buffers().contains(&buffer)
    }

    /// The places of all the buffers that it passes, in order.
    pub fn buffers(&self) -> Vec<usize> {
        let mut places = Vec::new();
        for passed in &self.arguments {
            match passed {
                Passed::Value(_) => {}
                Passed::Buffer(buffer) => places.push(*buffer),
                Passed::Struct(_, pointers) => {
                    places.extend(pointers.iter().map(|(_, buffer)| buffer))
                }
            }
        }
        places.sort();
        places.dedup();
        places
    }

    /// For each buffer that is an argument itself, the first such argument's place and the buffer's.
    pub fn buffer_arguments(&self) -> Vec<(usize, usize)> {
        let mut places = Vec::new();
        for (argument, passed) in self.arguments.iter().enumerate() {
            if let Passed::Buffer(buffer) = passed
                && !self.arguments[..argument].contains(passed)
            {
                places.push((argument, *buffer));
            }
        }
        places
    }
}
