//! The simulated address space.
//!
//! Every buffer sits alone in the middle of a slot far wider than any 32-bit index can reach. A stray
//! access therefore never lands in another buffer, and its address says which buffer it missed.

const SLOT_BITS: u32 = 38;
/// How far on either side of its base a slot extends.
pub const REACH: u64 = 1 << (SLOT_BITS - 1);
pub const DEVICE_SLOTS: u64 = 1 << 20;

const TAG_SHIFT: u32 = 60;
const DEVICE: u64 = 1 << TAG_SHIFT;
const LOCAL: u64 = 2 << TAG_SHIFT;
const ARGUMENT: u64 = 3 << TAG_SHIFT;
const FUNCTION: u64 = 5 << TAG_SHIFT;
/// Added to an offset in the shared window, gives its generic address.
pub const SHARED: u64 = (4 << TAG_SHIFT) + REACH;

/// The shared window is 32 bits wide, as on a GPU, so its slots are narrower.
const SHARED_SLOT_BITS: u32 = 22;
pub const SHARED_ARRAYS: usize = (1 << (31 - SHARED_SLOT_BITS)) - 1;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Window {
    /// Device buffers, and host memory at its own address.
    Global,
    Local,
    Argument,
    Shared,
}

#[inline]
pub fn window(address: u64) -> Window {
    match address >> TAG_SHIFT {
        2 => Window::Local,
        3 => Window::Argument,
        4 => Window::Shared,
        _ => Window::Global,
    }
}

/// Where `usize` has 32 bits, a cast would wrap a distant offset round into its buffer.
pub fn as_index(offset: u64) -> usize {
    usize::try_from(offset).unwrap_or(usize::MAX)
}

#[cfg(feature = "driver")]
pub fn is_device(address: u64) -> bool {
    address >> TAG_SHIFT == DEVICE >> TAG_SHIFT
}

fn in_slot(tag: u64, slot: u64) -> u64 {
    tag + (slot << SLOT_BITS) + REACH
}

pub fn of_device_slot(slot: u64) -> u64 {
    in_slot(DEVICE, slot)
}

/// A frame has a slot for all of its local memory, and then one for each array within that.
pub const LOCAL_ARRAYS: usize = (1 << 12) - 1;

pub fn of_local(depth: usize, array: Option<usize>) -> u64 {
    in_slot(LOCAL, (depth * (LOCAL_ARRAYS + 1) + array.map_or(0, |array| array + 1)) as u64)
}

/// The reverse of [`of_local`].
pub fn local(address: u64) -> (usize, Option<usize>) {
    (slot(address) / (LOCAL_ARRAYS + 1), (slot(address) % (LOCAL_ARRAYS + 1)).checked_sub(1))
}

pub fn of_argument(index: usize) -> u64 {
    in_slot(ARGUMENT, index as u64)
}

/// An address's slot in the local or the argument window.
pub fn slot(address: u64) -> usize {
    (address << 4 >> (SLOT_BITS + 4)) as usize
}

pub fn of_function(index: usize) -> u64 {
    FUNCTION + index as u64
}

pub fn function(address: u64) -> usize {
    as_index(address.wrapping_sub(FUNCTION))
}

/// A shared array's offset in the shared window.
pub fn of_shared(index: usize) -> u64 {
    (index as u64 + 1) << SHARED_SLOT_BITS
}

pub const SHARED_REACH: u64 = 1 << (SHARED_SLOT_BITS - 1);

/// The shared array nearest to an offset in the shared window.
pub fn shared_array(offset: u32) -> usize {
    (((u64::from(offset) + SHARED_REACH) >> SHARED_SLOT_BITS) as usize).wrapping_sub(1)
}
