//! A 2-D launch from above: its blocks, and which of their threads touched memory.

use std::ops::Range;

use first_kernel_sim::{Launch, Outcome, Thread};

use super::{BLOCK, FINE, WRONG};
use crate::svg::{Align, Svg};
use crate::view::View;

const MOST_COLUMNS: u32 = 96;
const MOST_ROWS: u32 = 64;
const LEFT: i32 = 44;
const TOP: i32 = 48;

#[derive(Clone, Copy, PartialEq)]
enum State {
    Idle,
    Busy,
    Wrong,
}

struct Map<'a> {
    outcome: &'a Outcome,
    launch: &'a Launch,
    focus: Option<[u32; 2]>,
    /// The thread at the centre. Of a 3-D launch, only its layer is drawn.
    centre: Thread,
    columns: Range<u32>,
    rows: Range<u32>,
    cell: i32,
}

/// The map as letters, for a page to draw.
pub struct ThreadMap {
    pub title: String,
    /// The x and y of the first letter.
    pub corner: [u32; 2],
    pub text: String,
}

pub fn thread_map(
    outcome: &Outcome,
    launch: &Launch,
    focus: Option<[u32; 2]>,
) -> Option<ThreadMap> {
    let (map, title) = lay_out(outcome, launch, focus)?;
    Some(ThreadMap { title, corner: [map.columns.start, map.rows.start], text: map.text() })
}

/// With its title. A launch in one dimension has none, and nor has one whose threads are all alike.
fn lay_out<'a>(
    outcome: &'a Outcome,
    launch: &'a Launch,
    focus: Option<[u32; 2]>,
) -> Option<(Map<'a>, String)> {
    let [width, height, depth] = [0, 1, 2].map(|axis| launch.grid[axis] * launch.block[axis]);
    if height == 1 {
        return None;
    }
    let centre =
        focus.map_or_else(|| far_corner(outcome, launch), |threads| launch.thread(threads[0]));
    let [x, y, z] =
        [0, 1, 2].map(|axis| centre.block[axis] * launch.block[axis] + centre.thread[axis]);
    let columns = span(x, MOST_COLUMNS, width);
    let rows = span(y, MOST_ROWS, height);
    let cell = (480 / columns.len().max(rows.len()) as i32).clamp(6, 24);

    let mut title = "Threads by x and y".to_owned();
    if depth > 1 {
        title += &format!(", at z = {z}");
    }
    if columns.len() < width as usize || rows.len() < height as usize {
        title += " (a part)";
    }
    let map = Map { outcome, launch, focus, centre, columns, rows, cell };
    let is_all_busy =
        map.rows.clone().flat_map(|y| map.states(y)).all(|state| state == State::Busy);
    (!is_all_busy).then_some((map, title))
}

/// The threads that fail the guards are there. The layer is the first in which any thread works.
fn far_corner(outcome: &Outcome, launch: &Launch) -> Thread {
    let busy = outcome.trace.totals.iter().filter_map(|(_, totals)| totals.threads.ends());
    let first = launch.thread(busy.map(|[first, _]| first).min().unwrap_or(0));
    let last = |[x, y, _]: [u32; 3], [.., z]: [u32; 3]| [x - 1, y - 1, z];
    Thread { block: last(launch.grid, first.block), thread: last(launch.block, first.thread) }
}

pub fn add(view: &mut View, outcome: &Outcome, launch: &Launch, focus: Option<[u32; 2]>) {
    let Some((map, title)) = lay_out(outcome, launch, focus) else { return };
    let key = "filled: touched memory · empty: did not · ×: went wrong · blue lines: blocks";
    view.drawing(
        &map.draw(&title),
        &format!("{title}; {key}"),
        &format!("{title}:\n{}", map.text()),
    );
    view.add(&format!("<p style=\"font-size:.85em\">{key}</p>"), "# touched memory, X went wrong");
}

fn span(centre: u32, most: u32, all: u32) -> Range<u32> {
    let start = centre.saturating_sub(most / 2).min(all.saturating_sub(most));
    start..all.min(start + most)
}

impl Map<'_> {
    fn state(&self, x: u32, y: u32) -> State {
        let [width, height, _] = self.launch.block;
        let thread = self.launch.number(Thread {
            block: [x / width, y / height, self.centre.block[2]],
            thread: [x % width, y % height, self.centre.thread[2]],
        });
        let mut totals = self.outcome.trace.totals.iter().map(|(_, totals)| totals);
        let is_named = self.focus.is_some_and(|threads| threads.contains(&thread));
        let is_culprit =
            self.outcome.findings.iter().any(|finding| finding.culprits.contains(&thread));
        if is_named || is_culprit || totals.clone().any(|totals| totals.strays.contains(thread)) {
            State::Wrong
        } else if totals.any(|totals| totals.threads.contains(thread)) {
            State::Busy
        } else {
            State::Idle
        }
    }

    fn states(&self, y: u32) -> Vec<State> {
        self.columns.clone().map(|x| self.state(x, y)).collect()
    }

    fn left(&self, x: u32) -> i32 {
        LEFT + (x - self.columns.start) as i32 * self.cell
    }

    fn top(&self, y: u32) -> i32 {
        TOP + (y - self.rows.start) as i32 * self.cell
    }

    fn draw(&self, title: &str) -> String {
        let mut svg = Svg::default();
        for y in self.rows.clone() {
            let mut x = self.columns.start;
            // One shape for each run keeps the file small.
            for run in self.states(y).chunk_by(|a, b| a == b) {
                self.draw_run(&mut svg, x, y, run);
                x += run.len() as u32;
            }
        }
        self.draw_lines(&mut svg);
        let width = (self.left(self.columns.end) + 20).max(title.len() as i32 * 9);
        svg.finish(title, width, self.top(self.rows.end) + 10)
    }

    fn draw_run(&self, svg: &mut Svg, x: u32, y: u32, run: &[State]) {
        let (left, top) = (self.left(x), self.top(y));
        let width = run.len() as i32 * self.cell;
        match run[0] {
            State::Idle => {}
            State::Busy => svg.rectangle((left, top), width, self.cell, FINE),
            State::Wrong => {
                svg.rectangle((left, top), width, self.cell, WRONG);
                svg.crosses((left, top), run.len() as i32, self.cell);
            }
        }
    }

    /// A faint line between threads, and a strong one between blocks, numbered where there is room.
    fn draw_lines(&self, svg: &mut Svg) {
        let (right, bottom) = (self.left(self.columns.end), self.top(self.rows.end));
        let [block_width, block_height, _] = self.launch.block;
        let mut free_from = 0;
        for x in self.columns.start..=self.columns.end {
            let left = self.left(x);
            if x % block_width == 0 {
                svg.line(&[(left, TOP), (left, bottom)], BLOCK);
            } else {
                svg.grid_line((left, TOP), (left, bottom));
            }
            if (x % block_width == 0 || x == self.columns.start) && left >= free_from {
                svg.text(&x.to_string(), (left, TOP - 10), Align::Middle);
                free_from = left + 44;
            }
        }
        free_from = 0;
        for y in self.rows.start..=self.rows.end {
            let top = self.top(y);
            if y % block_height == 0 {
                svg.line(&[(LEFT, top), (right, top)], BLOCK);
            } else {
                svg.grid_line((LEFT, top), (right, top));
            }
            if (y % block_height == 0 || y == self.rows.start) && top >= free_from {
                svg.text(&y.to_string(), (LEFT - 6, top), Align::End);
                free_from = top + 18;
            }
        }
    }

    fn text(&self) -> String {
        let letter = |state| match state {
            State::Idle => '.',
            State::Busy => '#',
            State::Wrong => 'X',
        };
        let line = |y| self.states(y).into_iter().map(letter).collect::<String>();
        self.rows.clone().map(line).collect::<Vec<_>>().join("\n")
    }
}
