//! How many blocks fit on one of the simulated card's multiprocessors.

use super::host_function::HostFunction;
use super::modules::Function;
use super::pointers::Out;
use super::{Code, Device, Status};
use crate::card;

/// Shared memory is handed out in units of this many bytes.
const SHARED_UNIT: usize = 256;

impl Device {
    pub fn active_blocks(
        &mut self,
        blocks: Out<i32>,
        function: usize,
        threads: i32,
        shared_bytes: usize,
    ) -> Status {
        let threads = u32::try_from(threads)
            .ok()
            .filter(|&threads| threads > 0)
            .ok_or(Code::INVALID_VALUE)?;
        blocks.set(resident_blocks(self.find_function(function)?, threads, shared_bytes) as i32)
    }

    pub fn active_blocks_with_flags(
        &mut self,
        blocks: Out<i32>,
        function: usize,
        threads: i32,
        shared_bytes: usize,
        _: u32,
    ) -> Status {
        self.active_blocks(blocks, function, threads, shared_bytes)
    }

    /// The largest block size among those that keep the most threads resident.
    pub fn best_block_size(
        &mut self,
        grid: Out<i32>,
        block: Out<i32>,
        function: usize,
        shared_for: u64,
        shared_bytes: usize,
        limit: i32,
    ) -> Status {
        let function = self.find_function(function)?;
        let limit = match u32::try_from(limit).map_err(|_| Code::INVALID_VALUE)? {
            0 => function.kernel().thread_limit(),
            limit => limit.min(function.kernel().thread_limit()),
        };
        let candidates =
            (1..=limit.div_ceil(32)).map(|warps| (warps * 32).min(limit)).map(|threads| {
                let shared = match (HostFunction { function: shared_for, argument: threads.into() })
                {
                    HostFunction { function: 0, .. } => shared_bytes,
                    function => function.call().map_or(usize::MAX, |bytes| bytes as usize),
                };
                (resident_blocks(function, threads, shared), threads)
            });
        let (blocks, threads) = candidates
            .filter(|(blocks, _)| *blocks > 0)
            .max_by_key(|(blocks, threads)| blocks * threads)
            .unwrap_or_default();
        grid.set((blocks * card::MULTIPROCESSORS) as i32).and(block.set(threads as i32))
    }

    #[allow(clippy::too_many_arguments, reason = "it mirrors the driver's call")]
    pub fn best_block_size_with_flags(
        &mut self,
        grid: Out<i32>,
        block: Out<i32>,
        function: usize,
        shared_for: u64,
        shared_bytes: usize,
        limit: i32,
        _: u32,
    ) -> Status {
        self.best_block_size(grid, block, function, shared_for, shared_bytes, limit)
    }

    pub fn available_shared(
        &mut self,
        bytes: Out<usize>,
        function: usize,
        blocks: i32,
        threads: i32,
    ) -> Status {
        let function = self.find_function(function)?;
        if blocks < 1 || threads < 1 || resident_blocks(function, threads as u32, 0) < blocks as u32
        {
            return Err(Code::INVALID_VALUE);
        }
        let each = card::SHARED_PER_MULTIPROCESSOR / blocks as usize / SHARED_UNIT * SHARED_UNIT;
        bytes.set(each.min(function.shared_limit) - function.kernel().shared_bytes)
    }
}

fn resident_blocks(function: &Function, threads: u32, dynamic_shared: usize) -> u32 {
    let shared = function.kernel().shared_bytes.saturating_add(dynamic_shared);
    if threads > function.kernel().thread_limit() || shared > function.shared_limit {
        return 0;
    }
    let by_shared = card::SHARED_PER_MULTIPROCESSOR / shared.next_multiple_of(SHARED_UNIT).max(1);
    (card::THREADS_PER_MULTIPROCESSOR / threads.next_multiple_of(32))
        .min(card::BLOCKS_PER_MULTIPROCESSOR)
        .min(by_shared as u32)
}
