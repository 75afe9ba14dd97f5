//! Holds an answer's driver calls to its exercise's rules.

use first_kernel_sim::driver::Call;

use crate::exercise::{Act, History};
use first_kernel_runner::judge::exercises::Rule;

const DOWNLOADS: [Call; 2] = [Call::Download, Call::PinnedDownload];
const COPIES: [Call; 4] = [Call::Upload, Call::CopyOnDevice, Call::Download, Call::PinnedDownload];

/// Why the calls will not do, for a job of `size` elements and `steps` steps.
pub fn broken(
    history: &History,
    rules: &[Rule],
    size: usize,
    steps: usize,
) -> Option<&'static str> {
    let acts = story(history);
    if count(&acts, &[Call::Launch]) == 0 {
        return Some("the kernel was never launched");
    }
    // A kernel can write straight to pinned memory.
    if count(&acts, &DOWNLOADS) + count(&acts, &[Call::Pin]) == 0 {
        return Some("the kernel's result never came back from the device");
    }
    for rule in rules {
        let complaint = match rule {
            Rule::Pinned => not_pinned(&acts),
            Rule::Resident => not_resident(&acts),
            Rule::Timed => badly_timed(&acts, history),
            // These choose the cases.
            Rule::Large | Rule::Steps => None,
        };
        if complaint.is_some() {
            return complaint;
        }
    }
    // Right sums prove nothing if the CPU did some of them. A kernel of the reader's own may do all
    // the steps at once.
    let has_own_kernel = count(&acts, &[Call::LoadModule]) > 0;
    let sums = if has_own_kernel { size } else { size * steps };
    if history.bytes_stored < sums * size_of::<f32>() {
        return Some("the kernel did not compute every sum. Some must have come from the CPU");
    }
    None
}

/// The calls in the book's words.
pub fn describe(history: &History) -> String {
    let words: Vec<&str> = story(history).into_iter().filter_map(in_words).collect();
    if words.is_empty() { "none".into() } else { words.join(", ") }
}

fn story(history: &History) -> Vec<Act> {
    let mut acts = history.acts.clone();
    // cudarc's `as_slice` waits for an event that was never recorded, which is no wait at all.
    if count(&acts, &[Call::RecordEvent]) == 0 {
        acts.retain(|act| *act != Act::Driver(Call::WaitForEvent));
    }
    acts
}

fn in_words(act: Act) -> Option<&'static str> {
    Some(match act {
        Act::Driver(Call::Upload) => "upload",
        Act::Driver(Call::Download) => "download",
        Act::Driver(Call::PinnedDownload) => "download to pinned memory",
        Act::Driver(Call::CopyOnDevice) => "copy on the device",
        Act::Driver(Call::Fill) => "clear",
        Act::Driver(Call::Launch) => "launch",
        Act::Driver(Call::Wait) => "wait",
        Act::Driver(Call::WaitForEvent) => "wait for an event",
        Act::Driver(Call::RecordEvent) => "record an event",
        Act::Driver(Call::Pin) => "pin",
        Act::Driver(Call::LoadModule) => return None,
        Act::StartClock => "start the clock",
        Act::StopClock => "stop the clock",
    })
}

fn count(acts: &[Act], calls: &[Call]) -> usize {
    acts.iter().filter(|act| matches!(act, Act::Driver(call) if calls.contains(call))).count()
}

fn not_pinned(acts: &[Act]) -> Option<&'static str> {
    let is_pinned = count(acts, &[Call::Pin]) > 0 && count(acts, &[Call::Download]) == 0;
    (!is_pinned).then_some("the result must come back through pinned memory, and no other way")
}

fn not_resident(acts: &[Act]) -> Option<&'static str> {
    if count(acts, &[Call::Upload]) > 2 {
        Some("`a` and `b` should each be uploaded once, however many steps there are")
    } else if count(acts, &DOWNLOADS) > 1 {
        Some("only the last step's result should be downloaded")
    } else {
        None
    }
}

fn badly_timed(acts: &[Act], history: &History) -> Option<&'static str> {
    let last = |mark| acts.iter().rposition(|act| *act == mark);
    let timed = match (last(Act::StartClock), last(Act::StopClock)) {
        (Some(start), Some(stop)) if start < stop => &acts[start..stop],
        _ => return Some("the clock must be started and then stopped"),
    };
    let Some(launch) = timed.iter().position(|act| *act == Act::Driver(Call::Launch)) else {
        return Some("the launch must be inside the timed interval");
    };
    let waits_after_the_launch = count(&timed[launch..], &[Call::Wait, Call::WaitForEvent]) > 0;
    if count(timed, &COPIES) > 0 {
        Some("the timed interval includes a copy, so it is not the kernel's time")
    } else if count(timed, &[Call::Fill, Call::Launch]) > 1 {
        Some("the timed interval should hold one launch, and no other work")
    } else if !history.was_idle_at_stop && waits_after_the_launch {
        Some(
            "the program waits, but not for the kernel. Wait for the kernel's stream, or for an \
             event recorded there after the launch",
        )
    } else if !history.was_idle_at_stop {
        Some(
            "the clock stops before anything has waited for the kernel, which may not even have begun",
        )
    } else if !history.was_idle_at_start {
        Some("earlier work may still be running when the clock starts. Wait for it first")
    } else {
        None
    }
}
