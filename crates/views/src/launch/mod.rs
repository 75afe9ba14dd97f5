//! Pictures of a launch: one for each buffer and shared array, centred on its first mistake.

mod accesses;
mod map;
mod steps;

use first_kernel_sim::{Launch, Outcome, Target};

use crate::touches::{Touches, Window, around, elements_in};
use crate::view::View;
use first_kernel_words::{commas, counted, listed};
pub use map::{ThreadMap, thread_map};
pub use steps::{Step, step_count, steps};

const LEGEND: &str = "R read · W write · B both · X out of bounds · ! race · ? not written";

const BLOCK: &str = "#2b8cbe";
const THREAD: &str = "#c76a05";
const FINE: &str = "#27875c";
const WRONG: &str = "#d0404e";

/// A buffer argument, or a shared array.
pub struct Buffer {
    pub name: String,
    pub target: Target,
    pub element_bytes: usize,
    pub len: usize,
    /// Whether elements that the launch leaves unwritten are worth pointing out.
    pub is_output: bool,
}

/// The most that a picture shows, and where the reader has asked it to start.
#[derive(Clone, Copy)]
pub struct Frame {
    pub threads: u32,
    pub elements: i64,
    pub first_thread: Option<u32>,
    pub first_element: Option<i64>,
}

impl Default for Frame {
    fn default() -> Self {
        Self { threads: 16, elements: 24, first_thread: None, first_element: None }
    }
}

/// One buffer's picture, before it is drawn.
pub struct Grid {
    pub buffer: Buffer,
    pub touches: Touches,
    pub window: Window,
    pub summary: String,
}

/// The threads of the first mistake: both sides of a race, or else one thread twice.
pub fn culprits(outcome: &Outcome, launch: &Launch) -> Option<[u32; 2]> {
    let sites = &outcome.findings.first()?.sites;
    Some([launch.number(sites.first()?.thread), launch.number(sites.last()?.thread)])
}

/// The threads that the pictures centre on, and that the trace must so cover: those asked for, or
/// else those at fault, or else those at a gap in an output, or else the first to write.
pub fn centres(
    outcome: &Outcome,
    launch: &Launch,
    at_fault: Option<[u32; 2]>,
    is_output: impl Fn(&Target) -> bool,
    frame: Frame,
) -> [u32; 2] {
    let threads = launch.grid.into_iter().chain(launch.block).fold(1, u32::saturating_mul);
    if let Some(first) = frame.first_thread {
        return [first.saturating_add(frame.threads / 2).min(threads - 1); 2];
    }
    let buffers =
        || outcome.trace.totals.iter().filter(|(target, _)| matches!(target, Target::Argument(_)));
    let at_gap = buffers().filter(|(target, _)| is_output(target)).find_map(|(_, totals)| {
        let (gap, [first, last]) = (totals.not_written.first()?, totals.threads.ends()?);
        // Most kernels give their threads the elements in order.
        let share = gap.start as f64 / totals.bytes_needed.max(1) as f64;
        Some(first + (share.min(1.0) * f64::from(last - first)) as u32)
    });
    let first_writer = buffers().find_map(|(_, totals)| Some(totals.first_write?.thread));
    at_fault.unwrap_or([at_gap.or(first_writer).unwrap_or(0); 2])
}

/// Whether the trace may lack the accesses of these threads.
pub fn needs_another_trace(outcome: &Outcome, centres: [u32; 2]) -> bool {
    /// A trace starts with these, or else is near thread 0.
    const ALWAYS_TRACED: u32 = 48;
    let is_plain = outcome.findings.is_empty() && centres.iter().all(|&one| one < ALWAYS_TRACED);
    outcome.trace.omitted > 0 && !is_plain
}

/// `focus` holds the threads at fault.
pub fn add(
    view: &mut View,
    outcome: &Outcome,
    launch: Launch,
    buffers: Vec<Buffer>,
    focus: Option<[u32; 2]>,
    frame: Frame,
) {
    let grids = grids(outcome, launch, buffers, focus, frame);
    for grid in &grids {
        view.paragraph(&grid.summary);
    }
    map::add(view, outcome, &launch, focus);
    for Grid { buffer, touches, window, summary } in &grids {
        let drawing = accesses::draw(buffer, touches, window);
        view.drawing(&drawing, summary, &touches.text_of(window, &buffer.name, |_| false));
    }
    if !grids.is_empty() {
        view.add(&format!("<p style=\"font-size:.85em\">{LEGEND}</p>"), LEGEND);
    }
}

/// What [`add`] draws for these buffers, and for the launch's shared arrays.
pub fn grids(
    outcome: &Outcome,
    launch: Launch,
    mut buffers: Vec<Buffer>,
    focus: Option<[u32; 2]>,
    frame: Frame,
) -> Vec<Grid> {
    buffers.extend(shared_arrays(outcome));
    let all: Vec<Touches> = buffers.iter().map(|buffer| touches(outcome, launch, buffer)).collect();
    let is_output =
        |target: &Target| buffers.iter().any(|one| one.is_output && one.target == *target);
    let mut centres = centres(outcome, &launch, focus, is_output, frame);
    let is_free = focus.is_none() && frame.first_thread.is_none();
    let gap_in =
        |touches: &Touches| touches.unwritten.first().filter(|_| is_free).map(|gap| gap.start);
    if let Some(thread) =
        all.iter().find_map(|touches| Some(touches.nearest_thread(gap_in(touches)?)))
    {
        centres = [thread; 2];
    }
    let mut grids = Vec::new();
    for (buffer, touches) in buffers.into_iter().zip(all) {
        let threads = rows(centres, frame.threads, &launch, &buffer, touches.threads());
        let mut window = touches.window(threads, frame.elements, gap_in(&touches));
        if let Some(element) = frame.first_element {
            window = touches.moved(window, element);
        }
        let summary = summary(outcome, &buffer, &touches);
        grids.push(Grid { buffer, touches, window, summary });
    }
    grids
}

fn shared_arrays(outcome: &Outcome) -> Vec<Buffer> {
    let mut arrays = Vec::new();
    for (target, totals) in &outcome.trace.totals {
        if let Target::Shared(name) = target {
            arrays.push(Buffer {
                name: name.clone(),
                target: target.clone(),
                element_bytes: totals.element_bytes,
                len: totals.bytes / totals.element_bytes.max(1),
                is_output: false,
            });
        }
    }
    arrays
}

fn touches(outcome: &Outcome, launch: Launch, buffer: &Buffer) -> Touches {
    let mut touches =
        Touches::new(outcome, launch, &buffer.target, buffer.element_bytes, buffer.len);
    let is_only_read =
        outcome.trace.totals_of(&buffer.target).is_some_and(|all| all.first_write.is_none());
    // Of a buffer that this launch only reads, the gaps that earlier launches left are the point.
    if buffer.is_output && is_only_read && !touches.unwritten.is_empty() {
        return touches;
    }
    touches.unwritten.clear();
    if buffer.is_output {
        match outcome.trace.totals_of(&buffer.target) {
            Some(totals) => {
                touches.unwritten = elements_in(&totals.not_written, buffer.element_bytes);
            }
            None if touches.len > 0 => touches.unwritten.push(0..touches.len),
            None => {}
        }
    }
    touches
}

/// The threads to draw. Each block has its own shared array, so that picture keeps to one block.
fn rows(
    [first, second]: [u32; 2],
    most: u32,
    launch: &Launch,
    buffer: &Buffer,
    threads: u32,
) -> Vec<u32> {
    let mut all = 0..threads;
    if matches!(buffer.target, Target::Shared(_)) {
        let per_block: u32 = launch.block.iter().product();
        let start = first / per_block * per_block;
        all = start..start + per_block;
    }
    if first.abs_diff(second) < most / 2 || !all.contains(&second) {
        return around(first, most, all);
    }
    let mut rows = around(first.min(second), most / 2, all.clone());
    for thread in around(first.max(second), most / 2, all) {
        if !rows.contains(&thread) {
            rows.push(thread);
        }
    }
    rows
}

fn summary(outcome: &Outcome, buffer: &Buffer, touches: &Touches) -> String {
    let totals = outcome.trace.totals_of(&buffer.target);
    let busy = commas(totals.map_or(0, |totals| totals.threads.count()));
    let threads = counted(touches.threads(), "thread");
    let len = counted(touches.len, "element");
    let name = &buffer.name;
    let mut text = match buffer.target {
        Target::Shared(_) => {
            format!("{busy} of {threads} touched the shared array `{name}`: {len} in each block.")
        }
        _ => format!("{busy} of {threads} touched `{name}`, which has {len}."),
    };
    let missed: i64 = touches.unwritten.iter().map(|gap| gap.end - gap.start).sum();
    if missed > 0 {
        let which = listed(&touches.unwritten);
        text += &format!(" Not written: {} ({which}).", counted(missed, "element"));
    }
    text
}
