//! Happens-before: whether an earlier access is certain to be complete and visible to a thread.
//!
//! Each block has a clock that ticks at every barrier, `__syncwarp` and fence. Accesses carry the
//! time at which they were made. Running in the same warp orders nothing.

use super::Event;
use super::signals::{Location, Signals};
use crate::lanes;

pub struct Ordering {
    block_threads: u32,
    first_thread: u32,
    now: u32,
    /// Every access of the block from before this time is ordered before all that follows.
    barrier: u32,
    warps: Vec<WarpClock>,
    signals: Signals,
}

#[derive(Clone, Default)]
struct WarpClock {
    /// The same for a warp, from its last whole `__syncwarp`.
    synced: u32,
    /// `seen[a][b]`: lane a has synced with lane b's accesses from before this time.
    seen: Option<Box<[[u32; 32]; 32]>>,
}

impl Ordering {
    pub fn new(block_threads: u32) -> Self {
        let warps = vec![WarpClock::default(); block_threads.div_ceil(32) as usize];
        Self {
            block_threads,
            first_thread: 0,
            now: 0,
            barrier: 0,
            warps,
            signals: Signals::default(),
        }
    }

    #[inline]
    pub fn now(&self) -> u32 {
        self.now
    }

    pub fn event(&mut self, event: Event) {
        self.now = self.now.saturating_add(1);
        match event {
            Event::Block { first_thread } => {
                (self.first_thread, self.now, self.barrier) = (first_thread, 0, 0);
                self.warps.fill(WarpClock::default());
                self.signals.start_block();
            }
            Event::Barrier => {
                self.barrier = self.now;
                self.signals.barrier();
            }
            Event::WarpSync { warp, lanes, is_whole } => {
                self.signals.share(self.threads(warp, lanes));
                let clock = &mut self.warps[warp];
                if is_whole {
                    *clock = WarpClock { synced: self.now, seen: None };
                    return;
                }
                let seen = clock.seen.get_or_insert_default();
                let mut joined: [u32; 32] = std::array::from_fn(|other| {
                    lanes::each(lanes).map(|lane| seen[lane][other]).max().unwrap_or(0)
                });
                lanes::each(lanes).for_each(|lane| joined[lane] = self.now);
                lanes::each(lanes).for_each(|lane| seen[lane] = joined);
            }
            Event::Fence { warp, lanes, block_only } => {
                self.threads(warp, lanes)
                    .for_each(|thread| self.signals.fence(thread, self.now, block_only));
            }
        }
    }

    fn threads(&self, warp: usize, lanes: u32) -> impl Iterator<Item = u32> + use<> {
        let first = self.first_thread + warp as u32 * 32;
        lanes::each(lanes).map(move |lane| first + lane as u32)
    }

    /// Whether `earlier`'s access at `time` happens before what `thread`, of the current block, does now.
    #[inline]
    pub fn is_before(&self, earlier: u32, time: u32, thread: u32) -> bool {
        earlier == thread
            || earlier >= self.first_thread && time < self.seen(thread, earlier)
            || self.signals.are_used() && {
                let block = earlier - earlier % self.block_threads;
                self.signals.order(earlier, block, time, thread, block == self.first_thread)
            }
    }

    #[inline]
    fn seen(&self, thread: u32, other: u32) -> u32 {
        let (own, other) =
            ((thread - self.first_thread) as usize, (other - self.first_thread) as usize);
        if own / 32 != other / 32 {
            return self.barrier;
        }
        let clock = &self.warps[own / 32];
        self.barrier
            .max(clock.synced)
            .max(clock.seen.as_ref().map_or(0, |seen| seen[own % 32][other % 32]))
    }

    /// 0 within a warp, 1 within a block, 2 otherwise. `thread` is of the current block.
    #[inline]
    pub fn distance(&self, earlier: u32, thread: u32) -> u8 {
        match earlier.checked_sub(self.first_thread) {
            Some(local) => (local / 32 != (thread - self.first_thread) / 32).into(),
            None => 2,
        }
    }

    #[inline]
    pub fn has_fenced(&self, thread: u32) -> bool {
        self.signals.has_fenced(thread)
    }

    /// An atomic or volatile access to `location`, through which threads can signal.
    pub fn signal(&mut self, thread: u32, location: Location, reads: bool, writes: bool) {
        if reads && self.signals.are_used() {
            self.signals.acquire(thread, location);
        }
        if writes && self.has_fenced(thread) {
            let warp = (thread - self.first_thread) as usize / 32;
            let mates = self
                .threads(warp, lanes::ALL)
                .filter(|&mate| mate - self.first_thread < self.block_threads);
            let synced: Vec<_> = mates
                .map(|mate| (mate, self.seen(thread, mate)))
                .filter(|mate| mate.1 > self.barrier)
                .collect();
            self.signals.release(thread, location, (self.first_thread, self.barrier), &synced);
        }
    }
}
