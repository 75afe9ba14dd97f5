//! The simulated card's limits: those of compute capability 7.5, with a small memory.

pub const MEMORY: usize = 2 << 30;
pub const MULTIPROCESSORS: u32 = 4;
pub const THREADS_PER_BLOCK: u32 = 1024;
pub const BLOCK_DIMENSIONS: [u32; 3] = [1024, 1024, 64];
pub const GRID_DIMENSIONS: [u32; 3] = [i32::MAX as u32, 65_535, 65_535];
pub const SHARED_PER_BLOCK: usize = 48 << 10;
#[cfg(feature = "driver")]
pub const SHARED_PER_MULTIPROCESSOR: usize = 64 << 10;
/// More than any real card grants a block, and less than a shared array's slot holds.
pub const SHARED_ON_ANY_CARD: usize = 1 << 20;
#[cfg(feature = "driver")]
pub const THREADS_PER_MULTIPROCESSOR: u32 = 1024;
#[cfg(feature = "driver")]
pub const BLOCKS_PER_MULTIPROCESSOR: u32 = 16;
pub const CONSTANT_MEMORY: usize = 64 << 10;
pub const LOCAL_PER_THREAD: usize = 512 << 10;
pub const PARAMETER_BYTES: usize = 32_764;
pub const PRINTF_BYTES: usize = 8 << 20;
pub const CALL_DEPTH: usize = 1000;
/// The race check numbers threads in 32 bits.
pub const THREADS_PER_LAUNCH: u64 = 1 << 31;
