//! Records a window of a block's steps. Only what changes is stored.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use first_kernel_sim::AccessKind;
use first_kernel_sim::debug::{Debugger, Line, Paused, WarpAccess, WarpState};
use serde::Serialize;

use super::view::{Name, View, lanes_of};

/// A table has no room for more.
const MOST_ROWS: usize = 160;
const MOST_TOUCHES: usize = 512;
const MOST_PRINTED_BYTES: usize = 4096;

/// The block just before a step, and what the step then does.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Step {
    /// `None` if the watched warp does not run.
    pub line: Option<u32>,
    pub function: Option<String>,
    pub lanes: u32,
    pub alive: u32,
    pub warps: Vec<Warp>,
    /// Indices into the recording's rows.
    pub rows: Vec<usize>,
    /// What differs from the step before: a memory's place, an element, and its value.
    pub changes: Vec<(usize, usize, String)>,
    /// A memory's place, an element, and `R`, `W` or, if it is refused, `X`.
    pub touches: BTreeSet<(usize, i64, char)>,
    /// The lanes whose access is refused.
    pub faults: u32,
    pub printed: String,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Warp {
    /// With the barrier's line.
    Waits(u32),
    Is(&'static str),
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Row {
    pub name: String,
    /// It is a parameter.
    pub is_given: bool,
    /// For each lane. It is empty where the variable is out of scope, and `?` where it is unset.
    pub values: Vec<String>,
}

/// For each lane, `None` if it is out of scope, and then `None` if it is unset.
type Bits = [Option<Option<u64>>; 32];

pub struct Recorder<'a> {
    view: &'a View,
    warp: usize,
    window: Range<usize>,
    /// For each memory, the elements that are shown, each with what it was last seen to hold.
    shown: Vec<Vec<(usize, Vec<Option<u64>>)>>,
    has_changed: Vec<bool>,
    steps_seen: usize,
    printed_before: usize,
    /// What each variable last held, and its row for that.
    latest: BTreeMap<Name, (Bits, usize)>,
    pub rows: Vec<Row>,
    pub steps: Vec<Step>,
}

impl<'a> Recorder<'a> {
    pub fn new(view: &'a View, warp: usize, window: Range<usize>, elements: &[Vec<usize>]) -> Self {
        let unseen =
            |elements: &Vec<usize>| elements.iter().map(|&element| (element, Vec::new())).collect();
        Self {
            view,
            warp,
            window,
            shown: elements.iter().map(unseen).collect(),
            has_changed: vec![true; elements.len()],
            steps_seen: 0,
            printed_before: 0,
            latest: BTreeMap::new(),
            rows: Vec::new(),
            steps: Vec::new(),
        }
    }

    fn current(&mut self) -> Option<&mut Step> {
        self.steps.last_mut().filter(|_| self.window.contains(&(self.steps_seen - 1)))
    }

    fn rows(&mut self, now: &mut Paused) -> Vec<usize> {
        let view = self.view;
        let scopes: [Vec<usize>; 32] =
            std::array::from_fn(|lane| view.variables.in_scope(now.scope_of(lane)).collect());
        let mut rows = Vec::new();
        for name in view.names(now.scope()).into_iter().rev().take(MOST_ROWS).rev() {
            let bits: Bits = std::array::from_fn(|lane| {
                scopes[lane].contains(&name.variable).then(|| view.bits(name, lane, now))
            });
            if self.latest.get(&name).is_none_or(|(known, _)| *known != bits) {
                let text = |lane: usize| {
                    bits[lane]
                        .map_or(String::new(), |bits| view.show(name, bits, lane, now).to_string())
                };
                let is_given = view.variables.locals[name.variable].is_parameter;
                self.latest.insert(name, (bits, self.rows.len()));
                self.rows.push(Row {
                    name: view.spelling(name),
                    is_given,
                    values: (0..32).map(text).collect(),
                });
            }
            rows.push(self.latest[&name].1);
        }
        rows
    }

    /// Compares the elements on show with what they hold now.
    pub fn changes(
        &mut self,
        mut bits_of: impl FnMut(usize, usize) -> Option<Vec<Option<u64>>>,
    ) -> Vec<(usize, usize, String)> {
        let mut changes = Vec::new();
        for (place, shown) in self.shown.iter_mut().enumerate() {
            for (element, seen) in shown {
                let Some(bits) = bits_of(place, *element) else { break };
                if bits != *seen {
                    changes.push((
                        place,
                        *element,
                        self.view.memories[place].show(&bits).to_string(),
                    ));
                    *seen = bits;
                }
            }
        }
        changes
    }
}

impl Debugger for Recorder<'_> {
    fn step_starts(&mut self, line: Option<&Line>, now: &mut Paused) {
        self.steps_seen += 1;
        if !self.window.contains(&(self.steps_seen - 1)) {
            return;
        }
        self.printed_before = now.printed.len();
        let (view, has_changed) =
            (self.view, std::mem::replace(&mut self.has_changed, vec![false; self.shown.len()]));
        let step = Step {
            line: line.map(|line| line.number),
            function: line.filter(|line| line.depth > 0).map(Line::function),
            lanes: line.map_or(0, |line| line.lanes),
            alive: now.alive(),
            warps: now.states.iter().copied().map(Warp::from).collect(),
            rows: self.rows(now),
            changes: self.changes(|place, element| {
                has_changed[place].then(|| view.memories[place].bits(element, now))
            }),
            ..Step::default()
        };
        self.steps.push(step);
    }

    fn access(&mut self, access: &WarpAccess, _now: &mut Paused) {
        let (view, is_watched) = (self.view, access.warp == self.warp);
        if let Some(place) = access.area.and_then(|area| view.place_of(area)) {
            self.has_changed[place] |= access.kind != AccessKind::Read;
        }
        let Some(step) = self.current().filter(|_| is_watched) else { return };
        step.faults |= access.lanes & !access.valid;
        for lane in lanes_of(access.lanes) {
            let Some((place, elements)) =
                view.elements(access, lane).filter(|_| step.touches.len() < MOST_TOUCHES)
            else {
                continue;
            };
            let letter = match access.kind {
                _ if access.valid >> lane & 1 == 0 => 'X',
                AccessKind::Read => 'R',
                AccessKind::Write | AccessKind::Atomic => 'W',
            };
            step.touches.extend(elements.map(|element| (place, element, letter)));
        }
    }

    fn step_ends(&mut self, now: &mut Paused) {
        let start = self.printed_before;
        if let Some(step) = self.current() {
            let printed = &now.printed[start..];
            step.printed =
                String::from_utf8_lossy(&printed[..printed.len().min(MOST_PRINTED_BYTES)]).into();
        }
    }

    /// The state after the last step is shown as one more.
    fn block_ends(&mut self, now: &mut Paused) {
        self.step_starts(None, now);
    }
}

impl From<WarpState> for Warp {
    fn from(state: WarpState) -> Self {
        match state {
            WarpState::NotStarted => Self::Is("not-started"),
            WarpState::Ready => Self::Is("ready"),
            WarpState::AtBarrier(line) => Self::Waits(line),
            WarpState::Finished => Self::Is("finished"),
        }
    }
}
