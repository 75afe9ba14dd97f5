//! What the simulated card says about itself.

use super::pointers::{Host, Out};
use super::{Code, DEVICE_NAME, Device, Status};
use crate::card;

/// The last attribute that CUDA 13 defines.
const LAST_ATTRIBUTE: u32 = 147;

pub fn check_ordinal(device: i32) -> Status {
    if device == 0 { Ok(()) } else { Err(Code::INVALID_DEVICE) }
}

impl Device {
    pub fn driver_version(&mut self, version: Out<i32>) -> Status {
        version.set(13_000)
    }

    pub fn device_count(&mut self, count: Out<i32>) -> Status {
        count.set(1)
    }

    pub fn device(&mut self, device: Out<i32>, ordinal: i32) -> Status {
        check_ordinal(ordinal)?;
        device.set(0)
    }

    pub fn device_name(&mut self, name: Host, len: i32, device: i32) -> Status {
        check_ordinal(device)?;
        if len < 1 || name.address() == 0 {
            return Err(Code::INVALID_VALUE);
        }
        let bytes: Vec<u8> = DEVICE_NAME.bytes().take(len as usize - 1).chain([0]).collect();
        // SAFETY: these are at most `len` bytes.
        unsafe { name.write(&bytes) };
        Ok(())
    }

    pub fn device_uuid(&mut self, uuid: Out<[u8; 16]>, device: i32) -> Status {
        check_ordinal(device)?;
        uuid.set(*b"first-kernel-sim")
    }

    pub fn total_memory(&mut self, bytes: Out<usize>, device: i32) -> Status {
        check_ordinal(device)?;
        bytes.set(card::MEMORY)
    }

    /// Attributes about speed (clocks, bus width, caches) are 0: the simulator has none to tell.
    pub fn device_attribute(&mut self, value: Out<i32>, attribute: u32, device: i32) -> Status {
        check_ordinal(device)?;
        let number = match attribute {
            1 => card::THREADS_PER_BLOCK,
            2..=4 => card::BLOCK_DIMENSIONS[attribute as usize - 2],
            5..=7 => card::GRID_DIMENSIONS[attribute as usize - 5],
            8 => card::SHARED_PER_BLOCK as u32,
            9 => card::CONSTANT_MEMORY as u32,
            10 => 32,              // warp size
            11 => i32::MAX as u32, // largest pitch
            12 | 82 => 65_536,     // registers in a block and in a multiprocessor
            16 => card::MULTIPROCESSORS,
            39 => card::THREADS_PER_MULTIPROCESSOR,
            40 => 2, // copy engines
            75 => 7, // compute capability
            76 => 5,
            81 | 97 => card::SHARED_PER_MULTIPROCESSOR as u32,
            106 => card::BLOCKS_PER_MULTIPROCESSOR,
            // Overlap, mapped memory, concurrent kernels, unified addresses, stream priorities,
            // managed memory, concurrent access to it, and stream-ordered allocation.
            15 | 19 | 31 | 41 | 78 | 83 | 89 | 115 => 1,
            _ if (1..=LAST_ATTRIBUTE).contains(&attribute) => 0,
            _ => return Err(Code::INVALID_VALUE),
        };
        value.set(number as i32)
    }
}
