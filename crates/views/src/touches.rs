//! Which thread touched which element of one buffer: the model behind the checker's and the
//! notebooks' pictures.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use first_kernel_sim::{AccessKind, Finding, FindingKind, Launch, Outcome, Site, Target};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Touch {
    pub reads: bool,
    pub writes: bool,
    pub is_stray: bool,
    pub is_raced: bool,
    pub reads_unwritten: bool,
}

pub struct Touches {
    pub len: i64,
    pub cells: BTreeMap<(u32, i64), Touch>,
    pub unwritten: Vec<Range<i64>>,
    launch: Launch,
}

/// The part of a launch that fits in a picture. The threads rise, and may jump.
pub struct Window {
    pub threads: Vec<u32>,
    pub elements: Vec<i64>,
    pub is_whole: bool,
}

impl Touch {
    pub fn letter(self) -> char {
        match self {
            Self { is_stray: true, .. } => 'X',
            Self { is_raced: true, .. } => '!',
            Self { reads_unwritten: true, .. } => '?',
            Self { reads: true, writes: true, .. } => 'B',
            Self { reads: true, .. } => 'R',
            _ => 'W',
        }
    }

    pub fn is_fault(self) -> bool {
        self.is_stray || self.is_raced || self.reads_unwritten
    }
}

/// The elements that lie at least partly in these runs of bytes.
pub fn elements_in(runs: &[Range<usize>], element_bytes: usize) -> Vec<Range<i64>> {
    let size = element_bytes.max(1);
    let mut elements: Vec<Range<i64>> = Vec::new();
    for run in runs {
        let (start, end) = ((run.start / size) as i64, run.end.div_ceil(size) as i64);
        match elements.last_mut() {
            Some(last) if last.end >= start => last.end = end,
            _ => elements.push(start..end),
        }
    }
    elements
}

impl Touches {
    pub fn new(
        outcome: &Outcome,
        launch: Launch,
        target: &Target,
        element_bytes: usize,
        len: usize,
    ) -> Self {
        let size = element_bytes.max(1) as i64;
        let mut touches =
            Self { len: len as i64, cells: BTreeMap::new(), unwritten: Vec::new(), launch };
        let all = || outcome.findings.iter().chain(&outcome.warnings);
        let races = Vec::from_iter(all().filter(|finding| is_race(finding)));
        let racing_lines = lines_of(races.iter().copied(), target);
        let is_unwritten_read = |finding: &&Finding| finding.kind == FindingKind::UnwrittenRead;
        let reading_lines = lines_of(all().filter(is_unwritten_read), target);
        let per_block: u32 = launch.block.iter().product();
        let mut contested = BTreeMap::<_, (BTreeSet<u32>, bool)>::new();
        for access in outcome.trace.accesses.iter().filter(|access| access.target == *target) {
            for lane in &access.lanes {
                let last = lane.offset.saturating_add(access.bytes as i64 - 1);
                for element in lane.offset.div_euclid(size)..=last.div_euclid(size) {
                    let touch = touches.add(lane.thread, element, access.kind);
                    touch.is_stray |= !lane.is_valid;
                    touch.reads_unwritten |=
                        lane.is_unwritten && reading_lines.contains(&access.line);
                    if racing_lines.contains(&access.line) {
                        // Each block has its own shared array, and a barrier orders the accesses to it.
                        let step = matches!(target, Target::Shared(_))
                            .then_some((lane.thread / per_block, access.barriers));
                        let (threads, is_written) = contested.entry((element, step)).or_default();
                        threads.insert(lane.thread);
                        *is_written |= access.kind == AccessKind::Write;
                    }
                }
            }
        }
        let is_culprit = |thread| races.iter().any(|race| race.culprits.contains(thread));
        for ((element, _), (threads, is_written)) in &contested {
            if threads.len() > 1 && *is_written && threads.iter().any(is_culprit) {
                for &thread in threads {
                    touches.cells.entry((thread, *element)).or_default().is_raced = true;
                }
            }
        }
        for finding in outcome
            .findings
            .iter()
            .chain(outcome.warnings.iter().filter(|warning| is_race(warning)))
        {
            touches.add_finding(finding, target, size);
        }
        if let Target::Argument(index) = target {
            let gaps = outcome.unwritten.get(*index).map_or(&[][..], Vec::as_slice);
            touches.unwritten = elements_in(gaps, element_bytes);
        }
        touches
    }

    fn add(&mut self, thread: u32, element: i64, kind: AccessKind) -> &mut Touch {
        let touch = self.cells.entry((thread, element)).or_default();
        touch.reads |= kind != AccessKind::Write;
        touch.writes |= kind != AccessKind::Read;
        touch
    }

    /// What a finding names is marked even if the trace was cut before it.
    fn add_finding(&mut self, finding: &Finding, target: &Target, size: i64) {
        for (index, site) in finding.sites.iter().enumerate() {
            let thread = self.launch.number(site.thread);
            let also = finding.also.iter().filter(|_| index == 0);
            for access in site.access.iter().chain(also) {
                if access.target.as_ref() != Some(target) {
                    continue;
                }
                let touch = self.add(thread, access.offset.div_euclid(size), access.kind);
                match finding.kind {
                    FindingKind::Race | FindingKind::BenignRace => touch.is_raced = true,
                    FindingKind::UnwrittenRead => touch.reads_unwritten = true,
                    _ => touch.is_stray = true,
                }
            }
        }
    }

    pub fn threads(&self) -> u32 {
        self.launch.grid.into_iter().chain(self.launch.block).fold(1, u32::saturating_mul)
    }

    pub fn is_unwritten(&self, element: i64) -> bool {
        self.unwritten.iter().any(|gap| gap.contains(&element))
    }

    /// The first overrun, race or read of nothing, as a thread and an element.
    pub fn first_fault(&self) -> Option<(u32, i64)> {
        self.cells.iter().find(|(_, touch)| touch.is_fault()).map(|(place, _)| *place)
    }

    /// The thread that comes closest to `element`.
    pub fn nearest_thread(&self, element: i64) -> u32 {
        let nearest = self.cells.keys().min_by_key(|place| place.1.abs_diff(element));
        nearest.map_or(0, |place| place.0)
    }

    /// These threads, and at most `columns` elements: around the threads' faults, or else `element`,
    /// or else from the first that they write or touch.
    pub fn window(&self, threads: Vec<u32>, columns: i64, element: Option<i64>) -> Window {
        let mut touched = Vec::new();
        let (mut fault, mut written) = (None, Vec::new());
        for &thread in &threads {
            for (&(_, element), touch) in self.cells.range((thread, i64::MIN)..(thread, i64::MAX)) {
                touched.push(element);
                written.extend(touch.writes.then_some(element));
                if touch.is_fault() {
                    fault.get_or_insert(element);
                }
            }
        }
        let low = touched.iter().copied().fold(0, i64::min);
        let high = touched.iter().map(|element| element + 1).fold(self.len, i64::max);
        let first_touched = touched.iter().copied().min().unwrap_or(0);
        // A far overrun has long numbers above its columns.
        let label_width = fault.unwrap_or(0).to_string().len() as i64 + 1;
        let columns = if label_width > 7 { columns.min(80 / label_width) } else { columns };
        let hidden_write =
            written.into_iter().min().filter(|first| first - first_touched >= columns);
        let centre = fault.or(element).or(hidden_write);
        let left = centre.map_or(first_touched, |centre| centre - columns / 2);
        let left = left.min(high - columns).max(low);
        let is_whole = threads.len() as u32 == self.threads() && high - low <= columns;
        Window { threads, elements: (left..high.min(left + columns)).collect(), is_whole }
    }

    /// The same window, moved to start at `element`, or as near as the buffer allows.
    pub fn moved(&self, mut window: Window, element: i64) -> Window {
        let count = window.elements.len() as i64;
        let (first, end) = window.elements.first().map_or((0, 0), |first| (*first, first + count));
        let left = element.min(self.len.max(end) - count).max(first.min(0));
        window.elements = (left..left + count).collect();
        window
    }

    /// A thread's block and its index there, with as many coordinates as the launch uses.
    pub fn coordinates(&self, thread: u32) -> [String; 2] {
        let place = self.launch.thread(thread);
        [(place.block, self.launch.grid), (place.thread, self.launch.block)].map(
            |(index, shape)| {
                let used = shape.iter().rposition(|&size| size > 1).unwrap_or(0);
                index[..=used].iter().map(u32::to_string).collect::<Vec<_>>().join(",")
            },
        )
    }

    /// The picture in plain text, around the first fault or else the first bad element.
    /// `is_wrong` marks elements whose value is not the expected one.
    pub fn text(&self, name: &str, is_wrong: impl Fn(i64) -> bool) -> String {
        let first_wrong = (0..self.len).find(|&element| is_wrong(element));
        let element = first_wrong.or(self.unwritten.first().map(|gap| gap.start)).unwrap_or(0);
        let thread = self.first_fault().map_or(self.nearest_thread(element), |fault| fault.0);
        let window = self.window(around(thread, 12, 0..self.threads()), 14, Some(element));
        self.text_of(&window, name, is_wrong)
            + "R read, W write, B both, X out of bounds, ! race, ? never written, # wrong value"
    }

    pub fn text_of(&self, window: &Window, name: &str, is_wrong: impl Fn(i64) -> bool) -> String {
        let first = window.elements.first().copied().unwrap_or(0);
        let end = first + window.elements.len() as i64;
        let width = first.to_string().len().max(end.to_string().len()).max(2) + 1;
        let row = |head: String, cell: &dyn Fn(i64) -> String| {
            let mut cells = String::new();
            for &element in &window.elements {
                if element == self.len || element == 0 && first < 0 {
                    cells += " |";
                }
                cells += &format!("{:>width$}", cell(element));
            }
            format!("{head:>16}{}\n", cells.trim_end())
        };
        let part = if window.is_whole { "" } else { " (a part of the launch)" };
        let mut text = format!("{:16}elements of `{name}`{part}\n", "");
        text += &row("block  thread ".into(), &|element| element.to_string());
        for &thread in &window.threads {
            let [block, index] = self.coordinates(thread);
            text += &row(format!("{block} {index:>7} "), &|element| {
                self.cells.get(&(thread, element)).map_or('.', |touch| touch.letter()).into()
            });
        }
        let state = |element| {
            if self.is_unwritten(element) {
                "?"
            } else if (0..self.len).contains(&element) && is_wrong(element) {
                "#"
            } else {
                ""
            }
        };
        if window.elements.iter().any(|&element| !state(element).is_empty()) {
            text += &row("result ".into(), &|element| state(element).into());
        }
        text
    }
}

/// At most `count` neighbours of `thread`, itself included, from among `all`.
pub fn around(thread: u32, count: u32, all: Range<u32>) -> Vec<u32> {
    let first = thread.saturating_sub(count / 2).min(all.end.saturating_sub(count)).max(all.start);
    (first..all.end.min(first + count)).collect()
}

fn is_race(finding: &Finding) -> bool {
    matches!(finding.kind, FindingKind::Race | FindingKind::BenignRace)
}

/// The lines at which the findings' accesses reach the buffer.
fn lines_of<'a>(
    findings: impl Iterator<Item = &'a Finding>,
    target: &Target,
) -> BTreeSet<Option<u32>> {
    let is_aimed_here = |site: &&Site| {
        site.access.as_ref().is_some_and(|access| access.target.as_ref() == Some(target))
    };
    findings
        .flat_map(|finding| &finding.sites)
        .filter(is_aimed_here)
        .map(|site| site.line)
        .collect()
}
