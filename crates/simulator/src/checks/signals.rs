//! Order made by atomics: a fence and then an atomic write, read by another thread's atomic.
//!
//! The releases at one location form a chain. A thread knows a prefix of each chain that it has read,
//! and a release passes on what its thread knew. Vector clocks would need an entry for each thread.

use std::collections::{BTreeMap, HashMap};

use super::Region;

pub type Location = (Region, u64);

/// For each chain, how many of its releases are known.
type Knowledge = BTreeMap<usize, u32>;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Agent {
    Thread(u32),
    /// Named by its first thread.
    Block(u32),
}

/// An agent's accesses from before `time` are published to all who know `length` links of `chain`.
struct Release {
    time: u32,
    chain: usize,
    length: u32,
    block_only: bool,
}

#[derive(Default)]
struct Chain {
    length: u32,
    /// From this length on, the chain also carries that prefix of another chain.
    imports: Vec<(u32, usize, u32)>,
    imported: Knowledge,
}

#[derive(Clone, Copy)]
struct Fence {
    time: u32,
    block_only: bool,
}

#[derive(Default)]
pub struct Signals {
    locations: HashMap<Location, usize>,
    chains: Vec<Chain>,
    releases: HashMap<Agent, Vec<Release>>,
    // The rest concerns the current block.
    fences: BTreeMap<u32, Fence>,
    /// A fence before a barrier lets any thread publish after it.
    block_fence: Option<Fence>,
    known: BTreeMap<u32, Knowledge>,
    known_to_block: Knowledge,
}

impl Signals {
    #[inline]
    pub fn are_used(&self) -> bool {
        !self.chains.is_empty()
    }

    pub fn start_block(&mut self) {
        self.fences.clear();
        self.block_fence = None;
        self.known.clear();
        self.known_to_block.clear();
    }

    pub fn fence(&mut self, thread: u32, time: u32, block_only: bool) {
        self.fences.insert(thread, Fence { time, block_only });
    }

    #[inline]
    pub fn has_fenced(&self, thread: u32) -> bool {
        self.block_fence.is_some() || self.fences.contains_key(&thread)
    }

    pub fn barrier(&mut self) {
        self.block_fence = widest(self.fences.values().copied().chain(self.block_fence));
        self.fences.clear();
        for known in self.known.values() {
            learn(&mut self.known_to_block, known);
        }
        self.known.clear();
    }

    /// These threads have met at a `__syncwarp`.
    pub fn share(&mut self, threads: impl Iterator<Item = u32>) {
        if self.fences.is_empty() && self.known.is_empty() {
            return;
        }
        let threads: Vec<u32> = threads.collect();
        let fence = widest(threads.iter().filter_map(|thread| self.fences.get(thread).copied()));
        let mut joined = Knowledge::new();
        threads
            .iter()
            .filter_map(|thread| self.known.get(thread))
            .for_each(|known| learn(&mut joined, known));
        for thread in threads {
            self.known.insert(thread, joined.clone());
            if let Some(fence) = fence {
                self.fences.entry(thread).or_insert(fence);
            }
        }
    }

    pub fn acquire(&mut self, thread: u32, location: Location) {
        if let Some(&chain) = self.locations.get(&location) {
            let known = self.known.entry(thread).or_default();
            known.insert(chain, self.chains[chain].length);
        }
    }

    /// Publishes the thread's accesses before its fence, its block's before the given barrier, and
    /// those of the warp mates that it has synced with.
    pub fn release(
        &mut self,
        thread: u32,
        location: Location,
        (block, barrier): (u32, u32),
        mates: &[(u32, u32)],
    ) {
        let own = self.fences.get(&thread).copied();
        let Some(Fence { block_only, .. }) = widest(own.into_iter().chain(self.block_fence)) else {
            return;
        };
        let index = *self.locations.entry(location).or_insert(self.chains.len());
        self.chains.resize_with(self.chains.len().max(index + 1), Chain::default);
        let chain = &mut self.chains[index];
        chain.length = chain.length.saturating_add(1);
        for (&other, &length) in
            self.known.get(&thread).into_iter().flatten().chain(&self.known_to_block)
        {
            if other != index
                && chain.imported.get(&other).is_none_or(|&imported| imported < length)
            {
                chain.imported.insert(other, length);
                chain.imports.push((chain.length, other, length));
            }
        }
        let threads = mates.iter().copied().chain(own.map(|fence| (thread, fence.time)));
        for (agent, time) in threads
            .map(|(thread, time)| (Agent::Thread(thread), time))
            .chain([(Agent::Block(block), barrier)])
        {
            let releases = self.releases.entry(agent).or_default();
            let is_repeat = |last: &Release| {
                (last.time, last.chain, last.block_only) == (time, index, block_only)
            };
            if time > 0 && !releases.last().is_some_and(is_repeat) {
                releases.push(Release { time, chain: index, length: chain.length, block_only });
            }
        }
    }

    /// Whether `thread` has learnt of the access that `earlier`, of `block`, made at `time`.
    pub fn order(
        &self,
        earlier: u32,
        block: u32,
        time: u32,
        thread: u32,
        is_same_block: bool,
    ) -> bool {
        let mut goals = Knowledge::new();
        for releases in [Agent::Thread(earlier), Agent::Block(block)]
            .iter()
            .filter_map(|agent| self.releases.get(agent))
        {
            for release in releases.iter().rev().take_while(|release| release.time > time) {
                if is_same_block || !release.block_only {
                    let goal = goals.entry(release.chain).or_insert(release.length);
                    *goal = release.length.min(*goal);
                }
            }
        }
        if goals.is_empty() {
            return false;
        }
        let known = self.known.get(&thread).into_iter().flatten().chain(&self.known_to_block);
        let mut waiting: std::collections::VecDeque<_> =
            known.map(|(&chain, &length)| (chain, length)).collect();
        let mut visited = Knowledge::new();
        while let Some((chain, length)) = waiting.pop_front() {
            if goals.get(&chain).is_some_and(|&goal| goal <= length) {
                return true;
            }
            let done = visited.entry(chain).or_default();
            let imports = self.chains[chain]
                .imports
                .iter()
                .filter(|import| *done < import.0 && import.0 <= length);
            waiting.extend(imports.map(|&(_, other, length)| (other, length)));
            *done = length.max(*done);
        }
        false
    }
}

fn widest(fences: impl Iterator<Item = Fence>) -> Option<Fence> {
    fences.max_by_key(|fence| (!fence.block_only, fence.time))
}

fn learn(into: &mut Knowledge, from: &Knowledge) {
    for (&chain, &length) in from {
        let known = into.entry(chain).or_default();
        *known = length.max(*known);
    }
}
