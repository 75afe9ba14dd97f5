//! Each stream's queue, and what must run before what.
//!
//! A clock leaves out all that the host has waited for, so its size follows the work in flight, and
//! not the number of streams that there have ever been.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;

use super::clock::Clock;
use super::process::{Origin, origin};
use super::work::Work;
use super::{Code, Status};

pub const DEFAULT_STREAM: usize = 0;
const LEGACY_STREAM: usize = 1;
const PER_THREAD_STREAM: usize = 2;

pub struct Item {
    pub work: Arc<Work>,
    /// All that must run before it.
    pub after: Clock,
    pub stream: usize,
    /// How many items came before it in its stream, and in all streams.
    pub position: u64,
    pub serial: u64,
    pub issuer: Origin,
}

#[derive(Default)]
pub struct Stream {
    queue: VecDeque<Item>,
    /// How many of its items have run, the host has waited for, and a query has called unfinished.
    done: u64,
    seen: u64,
    asked: u64,
    /// How many there were up to its last launch or copy.
    last_work: u64,
    /// All that the next item will come after.
    pub clock: Clock,
    is_destroyed: bool,
    pub capture: Option<usize>,
    pub priority: i32,
}

pub struct Streams {
    all: BTreeMap<usize, Stream>,
    /// Those that take turns with the default stream.
    blocking: BTreeSet<usize>,
    /// Those with items that have not run, and with items that the host has not waited for.
    waiting: BTreeSet<usize>,
    unseen: BTreeSet<usize>,
    threads: Vec<u64>,
    pub issued: u64,
}

impl Stream {
    fn issued(&self) -> u64 {
        self.done + self.queue.len() as u64
    }
}

impl Default for Streams {
    fn default() -> Self {
        let mut all = BTreeMap::new();
        all.insert(DEFAULT_STREAM, Stream::default());
        let [blocking, waiting, unseen] = Default::default();
        Self { all, blocking, waiting, unseen, threads: Vec::new(), issued: 0 }
    }
}

impl Streams {
    pub fn create(&mut self, id: usize, is_blocking: bool) {
        self.all.entry(id).or_default();
        if is_blocking {
            self.blocking.insert(id);
        }
    }

    /// Its queued work still runs. It is forgotten once the host has seen all of that finish.
    pub fn destroy(&mut self, handle: usize) -> Status {
        if handle <= PER_THREAD_STREAM {
            return Err(Code::INVALID_HANDLE);
        }
        self.find(handle)?.1.is_destroyed = true;
        self.tidy(handle);
        Ok(())
    }

    pub fn find(&mut self, handle: usize) -> Status<(usize, &mut Stream)> {
        let id = match handle {
            LEGACY_STREAM => DEFAULT_STREAM,
            PER_THREAD_STREAM => self.of_this_thread(),
            other => other,
        };
        let stream = self.all.get_mut(&id).filter(|stream| !stream.is_destroyed);
        Ok((id, stream.ok_or(Code::INVALID_HANDLE)?))
    }

    fn of_this_thread(&mut self) -> usize {
        let own = origin().thread;
        let index = self.threads.iter().position(|&thread| thread == own).unwrap_or_else(|| {
            self.threads.push(own);
            self.threads.len() - 1
        });
        // Odd, so that it is no other stream's handle.
        let id = 2 * index + 3;
        self.create(id, true);
        id
    }

    pub fn each(&mut self) -> impl Iterator<Item = &mut Stream> {
        self.all.values_mut()
    }

    pub fn are_several(&self) -> bool {
        self.all.len() > 1
    }

    pub fn count_waiting(&self) -> usize {
        self.waiting.len()
    }

    /// Whether the host has waited for every launch and copy.
    pub fn is_idle(&self) -> bool {
        self.all.values().all(|stream| stream.seen >= stream.last_work)
    }

    /// The items that have not run.
    pub fn queued(&self) -> impl Iterator<Item = &Item> {
        self.waiting.iter().flat_map(|id| &self.all[id].queue)
    }

    /// Whether the host has waited for the item at this position of a stream.
    pub fn has_seen(&self, id: usize, position: u64) -> bool {
        self.all.get(&id).is_none_or(|stream| stream.seen > position)
    }

    /// The moment after every item that has not run.
    pub fn all_queued(&self) -> Clock {
        self.waiting.iter().map(|id| (*id, self.all[id].issued())).collect()
    }

    /// The moment after every item that the host has not waited for.
    pub fn all_unseen(&self) -> Clock {
        self.unseen.iter().map(|id| (*id, self.all[id].issued())).collect()
    }

    /// All that an item issued to the stream now would come after.
    pub fn upcoming(&self, id: usize) -> Clock {
        let mut clock = self.all[&id].clock.clone();
        if id == DEFAULT_STREAM {
            for other in self.blocking.iter() {
                clock.join(&self.all[other].clock);
            }
        } else if self.blocking.contains(&id) {
            clock.join(&self.all[&DEFAULT_STREAM].clock);
        }
        clock.retain(|id, count| self.all.get(&id).is_some_and(|stream| stream.seen < count));
        clock
    }

    /// A stream that has not yet got as far as `clock` says.
    pub fn behind(&self, clock: &Clock) -> Option<usize> {
        self.waiting.iter().copied().find(|id| self.all[id].done < clock.get(*id))
    }

    /// Returns how many items of the stream have run, and how many wait.
    pub fn push(&mut self, id: usize, work: Arc<Work>) -> Status<(u64, usize)> {
        let mut clock = self.upcoming(id);
        // Other streams' earlier uses go first: cudarc frees without waiting for every reader.
        let after = if matches!(*work, Work::Free(_)) { self.all_queued() } else { clock.clone() };
        let stream = self.all.get_mut(&id).ok_or(Code::INVALID_HANDLE)?;
        let position = stream.issued();
        if matches!(*work, Work::Launch { .. } | Work::Transfer(_)) {
            stream.last_work = position + 1;
        }
        let (serial, issuer) = (self.issued, origin());
        stream.queue.push_back(Item { work, after, stream: id, position, serial, issuer });
        clock.set(id, position + 1);
        stream.clock = clock;
        self.issued += 1;
        self.waiting.insert(id);
        self.unseen.insert(id);
        Ok((stream.done, stream.queue.len()))
    }

    /// Takes the next item that must run for the streams to reach `goal`.
    pub fn next_for(&mut self, goal: &Clock) -> Option<Item> {
        let mut id = self.behind(goal)?;
        while let Some(earlier) = self.behind(&self.all[&id].queue.front()?.after) {
            id = earlier;
        }
        let stream = self.all.get_mut(&id)?;
        stream.done += 1;
        if stream.queue.len() == 1 {
            self.waiting.remove(&id);
        }
        stream.queue.pop_front()
    }

    /// The host has waited for this moment.
    pub fn mark_seen(&mut self, clock: &Clock) {
        for (id, count) in clock.counts() {
            if let Some(stream) = self.all.get_mut(&id) {
                stream.seen = stream.seen.max(count);
                self.tidy(id);
            }
        }
    }

    /// Notes a query. If it asks about more than earlier ones, returns the moment that they asked about.
    pub fn ask(&mut self, clock: &Clock) -> Option<Clock> {
        let before = self.waiting.iter().map(|id| (*id, self.all[id].asked)).collect();
        let mut is_new = false;
        for (id, count) in clock.counts() {
            if let Some(stream) = self.all.get_mut(&id).filter(|stream| stream.asked < count) {
                stream.asked = count;
                is_new = true;
            }
        }
        is_new.then_some(before)
    }

    fn tidy(&mut self, id: usize) {
        let stream = &self.all[&id];
        if stream.seen < stream.issued() || !stream.queue.is_empty() {
            return;
        }
        self.unseen.remove(&id);
        if stream.is_destroyed {
            self.all.remove(&id);
            self.blocking.remove(&id);
        }
    }
}
