//! Several kernels' counts, side by side.

use crate::counts::Counts;
use crate::profile::Profile;
use crate::whole_launch::{CARD, CARDS_SMS};
use crate::words::{commas, printable};

/// More would not fit a terminal.
const MOST_COLUMNS: usize = 4;

type Count = fn(&Profile, &Counts) -> u64;

/// A table with a column for each kernel, if there are several.
pub fn side_by_side(profiles: &[Profile]) -> Option<String> {
    let sms = format!("SMs used, of an {CARD}'s {CARDS_SMS}");
    let counts: [(&str, Count); 11] = [
        ("threads", |profile, _| profile.threads),
        (&sms, |profile, _| profile.busy_sms()),
        ("instructions", |_, total| total.instructions),
        ("instructions for each warp", |profile, total| total.instructions / profile.warps.max(1)),
        ("sectors loaded", |_, total| total.global_load_sectors),
        ("sectors stored", |_, total| total.global_store_sectors),
        ("bank conflicts", |_, total| total.conflicts()),
        ("local memory requests", |_, total| total.local_requests),
        ("global atomics", |_, total| total.global_atomics),
        ("idle lanes", |_, total| total.idle_lanes),
        ("pieces of advice", |profile, _| profile.advice().len() as u64),
    ];
    let mut tables = Vec::new();
    for group in profiles.chunks(MOST_COLUMNS) {
        let mut rows =
            vec![("side by side", Vec::from_iter(group.iter().map(|one| printable(&one.kernel))))];
        for (label, count) in counts {
            let values = Vec::from_iter(group.iter().map(|one| count(one, &one.total())));
            if values.iter().any(|value| *value > 0) {
                rows.push((label, values.into_iter().map(commas).collect()));
            }
        }
        let width = |column: usize| {
            rows.iter().map(|(_, cells)| cells[column].chars().count()).max().unwrap_or(0)
        };
        let mut lines = Vec::new();
        for (label, cells) in &rows {
            let cells = cells
                .iter()
                .enumerate()
                .map(|(column, cell)| format!("  {cell:>0$}", width(column)));
            lines.push(format!("{label:<0$}{1}", sms.len(), String::from_iter(cells)));
        }
        tables.push(lines.join("\n"));
    }
    (profiles.len() > 1).then(|| tables.join("\n\n"))
}
