//! The command's pictures of a launch, as letters for the page to draw.

use std::collections::BTreeMap;

use first_kernel_sim::Target;
use first_kernel_views::launch::{self as views, Grid};
use first_kernel_views::touches::Touch;
use serde::Deserialize;
use serde_json::{Value, json};

use first_kernel_runner::picture::Grids;

const LONGEST_SIDE: u32 = 256;

/// A `Frame`.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Frame {
    threads: Option<u32>,
    elements: Option<u32>,
    first_thread: Option<u32>,
    first_element: Option<i64>,
}

impl From<Frame> for views::Frame {
    fn from(Frame { threads, elements, first_thread, first_element }: Frame) -> Self {
        let (usual, side) = (Self::default(), |length: u32| length.clamp(2, LONGEST_SIDE));
        Self {
            threads: threads.map_or(usual.threads, side),
            elements: elements.map_or(usual.elements, |length| side(length).into()),
            first_thread,
            first_element,
        }
    }
}

/// A `Picture`.
pub fn describe(
    Grids { grids, steps, step_count, map, remarks }: &Grids,
    block: [u32; 3],
) -> Value {
    let mut described = Vec::new();
    for (place, grid) in grids.iter().enumerate() {
        let by_step = steps.iter().map(|step| marks(grid, &step.cells[place]));
        described.push(describe_grid(grid, by_step.collect()));
    }
    let map = map.as_ref().map(|map| {
        json!({
            "title": map.title,
            "left": map.corner[0],
            "top": map.corner[1],
            "blockWidth": block[0],
            "blockHeight": block[1],
            "rows": Vec::from_iter(map.text.lines()),
        })
    });
    let lines: Vec<Value> = steps.iter().map(|step| json!({ "lines": step.lines })).collect();
    json!({ "grids": described, "steps": lines, "stepCount": step_count, "map": map, "remarks": remarks })
}

fn describe_grid(grid: &Grid, steps: Vec<Vec<String>>) -> Value {
    let Grid { buffer, touches, window, summary } = grid;
    let mut rows = Vec::new();
    for &number in &window.threads {
        let [block, thread] = touches.coordinates(number);
        rows.push(json!({ "number": number, "block": block, "thread": thread }));
    }
    let mut unwritten = window.elements.clone();
    unwritten.retain(|&element| touches.is_unwritten(element));
    json!({
        "name": buffer.name,
        "isShared": matches!(buffer.target, Target::Shared(_)),
        "len": buffer.len,
        "summary": summary,
        "isWhole": window.is_whole,
        "rows": rows,
        "columns": window.elements,
        "unwritten": unwritten,
        "marks": marks(grid, &touches.cells),
        "steps": steps,
    })
}

fn marks(grid: &Grid, cells: &BTreeMap<(u32, i64), Touch>) -> Vec<String> {
    let mut rows = Vec::new();
    for &thread in &grid.window.threads {
        let letter = |&element| cells.get(&(thread, element)).map_or('.', |touch| touch.letter());
        rows.push(grid.window.elements.iter().map(letter).collect());
    }
    rows
}
