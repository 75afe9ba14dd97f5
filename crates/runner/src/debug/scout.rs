//! A first run of a block, which counts its steps, finds the one that the reader wants, and notes
//! the elements worth showing.

use std::collections::BTreeSet;
use std::ops::Range;

use first_kernel_sim::AccessKind;
use first_kernel_sim::debug::{Debugger, Line, Paused, WarpAccess};

use super::recording::{Goal, MOST_ELEMENTS};
use super::view::{View, lanes_of};

const MOST_WRITES: usize = 100_000;

pub struct Scout<'a> {
    view: &'a View,
    goal: &'a Goal,
    warp: usize,
    window: Range<usize>,
    pub steps: usize,
    /// The step under way, if it is the watched warp's.
    line: Option<(u32, u32)>,
    mistakes_before: u64,
    /// The best step so far, after how well it fits the goal.
    found: Option<(u8, usize)>,
    /// The step and the warp of each write to the goal's element.
    pub writes: Vec<(usize, usize)>,
    /// For each memory, what the watched warp touches in the window, and what the others do.
    touched: Vec<[BTreeSet<usize>; 2]>,
}

impl<'a> Scout<'a> {
    pub fn new(view: &'a View, goal: &'a Goal, warp: usize, window: Range<usize>) -> Self {
        let touched = vec![Default::default(); view.memories.len()];
        Self {
            view,
            goal,
            warp,
            window,
            steps: 0,
            line: None,
            mistakes_before: 0,
            found: None,
            writes: Vec::new(),
            touched,
        }
    }

    pub fn found(&self) -> Option<usize> {
        self.found.map(|(_, step)| step)
    }

    /// All the elements of a small memory. Of a larger one, those that are touched.
    pub fn elements_to_show(&self, place: usize) -> Vec<usize> {
        let memory = &self.view.memories[place];
        if memory.len <= MOST_ELEMENTS {
            return (0..memory.len).collect();
        }
        let wanted = match self.goal {
            Goal::Write { memory: name, element, .. } if *name == memory.name => Some(*element),
            _ => None,
        };
        let mut shown = BTreeSet::new();
        for element in wanted.iter().chain(self.touched[place].iter().flatten()) {
            if shown.len() < MOST_ELEMENTS && *element < memory.len {
                shown.insert(*element);
            }
        }
        shown.into_iter().collect()
    }

    /// An equal fit replaces the best so far only if `prefers_later`.
    fn consider(&mut self, fit: u8, prefers_later: bool) {
        if self.found.is_none_or(|(best, _)| fit > best || fit == best && prefers_later) {
            self.found = Some((fit, self.steps - 1));
        }
    }

    /// The culprit's lane, if it is running the line of the mistake.
    fn culprit(&self) -> Option<usize> {
        let (&Goal::Mistake { lane, line: wanted, .. }, (line, lanes)) = (self.goal, self.line?)
        else {
            return None;
        };
        (line == wanted && lanes >> lane & 1 != 0).then_some(lane)
    }
}

impl Debugger for Scout<'_> {
    fn step_starts(&mut self, line: Option<&Line>, now: &mut Paused) {
        self.steps += 1;
        (self.line, self.mistakes_before) =
            (line.map(|line| (line.number, line.lanes)), now.mistakes);
        match (self.goal, line) {
            (Goal::Start, Some(_)) => self.consider(0, false),
            (&Goal::Line { line: wanted, after }, Some(line)) if line.number == wanted => {
                self.consider(u8::from(self.steps - 1 > after), false);
            }
            _ if self.culprit().is_some() => self.consider(0, true),
            _ => {}
        }
    }

    fn access(&mut self, access: &WarpAccess, _now: &mut Paused) {
        let (step, is_watched) = (self.steps.saturating_sub(1), access.warp == self.warp);
        if let (Some(lane), &Goal::Mistake { offset: Some(offset), .. }) =
            (self.culprit(), self.goal)
            && access.lanes >> lane & 1 != 0
            && (offset as u64).wrapping_sub(access.offsets[lane]) < access.bytes as u64
        {
            self.consider(1, true);
        }
        let mut writes_the_goal = false;
        for (place, elements) in
            lanes_of(access.valid).filter_map(|lane| self.view.elements(access, lane))
        {
            if let Goal::Write { memory, element, .. } = self.goal {
                writes_the_goal |= elements.contains(&(*element as i64))
                    && *memory == self.view.memories[place].name;
            }
            let touched = &mut self.touched[place][usize::from(!is_watched)];
            if self.window.contains(&step) && touched.len() < MOST_ELEMENTS {
                touched.extend(elements.map(|element| element as usize));
            }
        }
        if writes_the_goal && access.kind != AccessKind::Read && self.writes.len() < MOST_WRITES {
            self.writes.push((step, access.warp));
        }
    }

    fn step_ends(&mut self, now: &mut Paused) {
        if self.culprit().is_some() && now.mistakes > self.mistakes_before {
            self.consider(2, false);
        }
    }
}
