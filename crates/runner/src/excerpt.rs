//! As much of a buffer as fits in a few lines: all of a small one, and the ends of a large one.

use super::buffer::Buffer;

const MOST_NUMBERS_IN_A_LIST: usize = 16;
const MOST_NUMBERS_IN_A_ROW: usize = 8;
const MOST_ROWS: usize = 8;
const GAP: &str = "…";

pub fn of(buffer: &Buffer) -> String {
    let blueprint = &buffer.blueprint;
    let Some(width) = blueprint.width else {
        return row(buffer, 0, blueprint.len, MOST_NUMBERS_IN_A_LIST).join(" ");
    };
    let mut rows = Vec::new();
    for y in ends(blueprint.len / width, MOST_ROWS) {
        rows.push(match y {
            Some(y) => row(buffer, y * width, width, MOST_NUMBERS_IN_A_ROW),
            None => vec![GAP.into()],
        });
    }
    let widest = rows.iter().flatten().map(|cell| cell.chars().count()).max().unwrap_or(0);
    let mut lines = Vec::new();
    for cells in rows {
        let padded: Vec<String> = cells.iter().map(|cell| format!("{cell:>widest$}")).collect();
        lines.push(padded.join(" "));
    }
    lines.join("\n")
}

fn row(buffer: &Buffer, first: usize, len: usize, most_numbers: usize) -> Vec<String> {
    let most = (most_numbers / buffer.blueprint.layout.fields.len()).max(2);
    // Once some must go, half as many make a line that is easier to read.
    let shown = if len <= most { most } else { most.min(MOST_NUMBERS_IN_A_ROW) };
    let cell = |x: Option<usize>| x.map_or(GAP.into(), |x| element(buffer, first + x));
    ends(len, shown).into_iter().map(cell).collect()
}

/// `7`, or `(1, 2, 3, 4)` for a vector or a struct. What is unwritten is `?`.
fn element(buffer: &Buffer, index: usize) -> String {
    let fields = &buffer.blueprint.layout.fields;
    let mut numbers = Vec::new();
    for place in ends(fields.len(), MOST_NUMBERS_IN_A_ROW) {
        let value = place.map(|place| buffer.value(index, &fields[place]));
        numbers.push(match value {
            Some(Some(value)) => value.to_string(),
            Some(None) => "?".into(),
            None => GAP.into(),
        });
    }
    if numbers.len() == 1 { numbers.concat() } else { format!("({})", numbers.join(", ")) }
}

/// At most `most` of the indices below `len`, with `None` where the middle is left out.
fn ends(len: usize, most: usize) -> Vec<Option<usize>> {
    if len <= most {
        return (0..len).map(Some).collect();
    }
    let last = most / 2;
    let mut indices: Vec<_> = (0..most - last).map(Some).collect();
    indices.push(None);
    indices.extend((len - last..len).map(Some));
    indices
}
