//! Races between streams: two items that touch the same bytes with no event or wait between them.

use std::collections::VecDeque;

use super::clock::Clock;
use super::footprint::Footprint;
use super::process::Origin;
use super::{streams, term};
use crate::memory::Memory;
use crate::{AccessKind, Finding, FindingKind};

/// Older items are dropped, so a race can be missed but never invented.
const MAX_ITEMS: usize = 256;

pub struct Item {
    pub footprint: Footprint,
    pub what: String,
    pub issuer: Origin,
    stream: usize,
    /// How many items of its stream came before it.
    position: u64,
    /// How many items had been issued when the host waited for it. All later ones come after it.
    seen_at: u64,
}

#[derive(Default)]
pub struct History(VecDeque<Item>);

impl History {
    /// Notes an item that has just run, and returns its race with an earlier one, if it has one.
    pub fn add(
        &mut self,
        mut footprint: Footprint,
        what: String,
        new: &streams::Item,
        memory: &Memory,
    ) -> Option<Finding> {
        footprint.sort();
        let is_unordered =
            |item: &&Item| new.serial < item.seen_at && new.after.get(item.stream) <= item.position;
        let mut unordered = self.0.iter().filter(is_unordered);
        let finding = unordered.find_map(|item| {
            let (base, byte, kinds) = footprint.conflict(&item.footprint)?;
            let [own, rival] =
                kinds.map(|kind| if kind == AccessKind::Read { "reads" } else { "writes" });
            let name =
                memory.get(base).and_then(|buffer| buffer.label.as_deref()).unwrap_or("a buffer");
            let help = term(
                "make one stream wait for the other, with `stream.join(&other)` or an event",
                "make one stream wait for the other, with `cudaEventRecord` and `cudaStreamWaitEvent`",
            );
            let mut finding =
                Finding::new(FindingKind::Race, "data race between two streams".into(), help);
            finding.notes.push(format!(
                "{what} {own} byte {byte} of {name}, and {} on another stream {rival} it",
                item.what
            ));
            finding.add_line(&item.issuer, "the other stream's work is queued here");
            Some(finding)
        });
        if self.0.len() == MAX_ITEMS {
            self.0.pop_front();
        }
        self.0.push_back(Item {
            footprint,
            what,
            issuer: new.issuer.clone(),
            stream: new.stream,
            position: new.position,
            seen_at: u64::MAX,
        });
        finding
    }

    /// The items that have run, and that the host has not waited for.
    pub fn unseen(&self) -> impl DoubleEndedIterator<Item = &Item> {
        self.0.iter().filter(|item| item.seen_at == u64::MAX)
    }

    pub fn mark_seen(&mut self, clock: &Clock, issued: u64) {
        for item in self.0.iter_mut().filter(|item| clock.get(item.stream) > item.position) {
            item.seen_at = item.seen_at.min(issued);
        }
    }
}
