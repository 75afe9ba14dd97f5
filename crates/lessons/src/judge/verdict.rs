//! Turns the times into advice.

use super::break_even::{BreakEven, CLEAR_LEAD};
use super::race::Race;
use crate::lesson::commas;
use crate::timing::{Bench, rounded};

/// Launching takes a few microseconds, which is much of a kernel shorter than this.
const SHORT_KERNEL_MS: f64 = 0.01;

/// Says what a size is, such as `1,000 results`.
type InWords<'a> = &'a dyn Fn(usize) -> String;

/// `races` is in rising order of size.
pub fn print(bench: &mut Bench, races: &[Race], in_words: InWords) {
    let Some(last) = races.last() else { return };
    bench.section("At the largest size");
    bench.figure("kernel's speed-up over one core", last.one_core / last.kernel, "times");
    bench.figure("round trip's speed-up over CPU", last.cpu() / last.round_trip, "times");
    bench.figure("kernel's share of the round trip", 100.0 * last.kernel / last.round_trip, "%");
    println!("\n{}", break_even(races, in_words));
    if cfg!(debug_assertions) {
        println!("No verdict: a debug build is unfair to the CPU. Add `--release`.");
    } else {
        println!("{}", verdict(last));
    }
}

fn break_even(races: &[Race], in_words: InWords) -> String {
    if races.len() == 1 {
        return "Break-even: it takes more than one size to find it.".into();
    }
    if let Some(sizes) = where_ahead(races, in_words, |race| race.round_trip) {
        return format!("Break-even: the GPU is ahead {sizes}.");
    }
    if let Some(sizes) = where_ahead(races, in_words, |race| race.pinned.unwrap_or(f64::INFINITY)) {
        return format!("Break-even: only with pinned memory, {sizes}.");
    }
    "Break-even: none. The CPU is ahead at the largest size tried.".into()
}

/// The sizes at which the GPU is ahead, in words.
fn where_ahead(races: &[Race], in_words: InWords, gpu_time: fn(&Race) -> f64) -> Option<String> {
    let leads = races.iter().map(|race| (race.size, race.cpu() / gpu_time(race)));
    match BreakEven::find(leads) {
        BreakEven::Always => Some("at every size tried".into()),
        BreakEven::At(n) => Some(format!("from about {}", in_words(n))),
        BreakEven::Never => None,
    }
}

fn verdict(race: &Race) -> String {
    format!("Verdict: {}\n{}", ruling(race), advice(race))
}

fn ruling(race: &Race) -> String {
    let lead = race.cpu() / race.round_trip;
    if lead >= CLEAR_LEAD {
        return format!("use the GPU. It is {} times as fast, copies included.", rounded(lead));
    }
    if let Some(pinned) = race.pinned
        && race.cpu() / pinned >= CLEAR_LEAD
    {
        return format!(
            "use the GPU if the data can live in pinned memory. From there it is {} times as fast.",
            rounded(race.cpu() / pinned)
        );
    }
    if lead > 1.0 / CLEAR_LEAD {
        return "a draw. Stay on the CPU, which is simpler.".into();
    }
    format!("stay on the CPU. It is {} times as fast.", rounded(1.0 / lead))
}

fn advice(race: &Race) -> String {
    if race.cpu() / race.round_trip < CLEAR_LEAD {
        reuse(race)
    } else if race.kernel <= race.round_trip / 2.0 {
        "Copying and waiting take most of the time. Reduce those next (chapter 14).".into()
    } else if race.launches > 1 && race.kernel / (race.launches as f64) < SHORT_KERNEL_MS {
        "Very short launches take most of the time. Try to make fewer (chapter 15).".into()
    } else {
        "The kernel takes most of the time. Tune it next (chapters 13 and 16).".into()
    }
}

/// Estimates how many such steps on resident data would repay the copies.
fn reuse(race: &Race) -> String {
    // ANCHOR: steps
    let copies = race.round_trip - race.kernel;
    let saved_by_each_step = race.cpu() - race.kernel;
    let steps = (copies / saved_by_each_step).ceil();
    // ANCHOR_END: steps
    if saved_by_each_step <= 0.0 {
        return "The kernel alone is no faster, so saving copies would not help.".into();
    }
    format!(
        "With the data kept on the device, about {} such steps would repay the copies.",
        commas(steps.max(2.0))
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    const RACE: Race = Race {
        size: 1000,
        launches: 1,
        one_core: 80.0,
        all_cores: 10.0,
        kernel: 1.0,
        round_trip: 46.0,
        pinned: None,
    };

    #[test]
    fn contrasting_times_get_opposite_verdicts() {
        let cases = [
            (RACE, "stay on the CPU. It is 4.60 times"),
            (RACE, "about 5 such steps"),
            (Race { kernel: 11.0, ..RACE }, "saving copies would not help"),
            (Race { pinned: Some(5.0), ..RACE }, "if the data can live in pinned"),
            (Race { round_trip: 9.0, ..RACE }, "a draw"),
            (Race { round_trip: 4.0, ..RACE }, "use the GPU. It is 2.50 times"),
            (Race { round_trip: 4.0, ..RACE }, "Copying and waiting"),
            (Race { round_trip: 1.5, ..RACE }, "Tune it next"),
            (Race { round_trip: 1.5, launches: 10, ..RACE }, "Tune it next"),
            (Race { round_trip: 1.5, launches: 250, ..RACE }, "make fewer"),
            (Race { round_trip: 4.0, launches: 250, ..RACE }, "Copying and waiting"),
            (Race { round_trip: 4.0, one_core: 2.0, ..RACE }, "stay on the CPU"),
        ];
        for (race, phrase) in cases {
            assert!(verdict(&race).contains(phrase), "{phrase}: {}", verdict(&race));
        }
    }

    #[test]
    fn the_break_even_lies_between_a_loss_and_a_win() {
        let break_even =
            |races: &[Race]| break_even(races, &|n| crate::lesson::counted(n, "result"));
        let win = Race { size: 100_000, round_trip: 2.0, ..RACE };
        assert!(break_even(&[RACE, win]).contains("from about 9,500 results"));
        assert!(break_even(&[RACE, RACE]).contains("none"));
        assert!(break_even(&[win, win]).contains("at every size"));
        let pinned = Race { pinned: Some(2.0), round_trip: 46.0, ..win };
        assert!(break_even(&[RACE, pinned]).contains("only with pinned memory"));
    }
}
