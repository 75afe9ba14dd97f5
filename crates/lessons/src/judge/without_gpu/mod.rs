//! A verdict with no GPU: the reader's CPU, timed, against a bound for the book's card.

mod floor;
mod rehearsal;

use std::hint::black_box;
use std::time::Instant;

use anyhow::Result;

use super::break_even::CLEAR_LEAD;
use super::job::Work;
use super::race::on_one_core;
use super::tolerance::Number;
use crate::lesson::{available_host_memory, commas};
use crate::recording::table_line;
use crate::timing::{Samples, rounded};
use floor::{Card, Floor};
use rehearsal::Counts;
pub use rehearsal::Rehearsal;

/// A run of the CPU that takes longer is not repeated.
const LONG_RUN_MS: f64 = 500.0;

/// `n` is the real size, and `rehearsal` holds the counts at smaller ones.
pub fn estimate<In: Number, Out: Number>(
    work: &Work<In, Out>,
    rehearsal: &Rehearsal,
    n: usize,
    repeats: usize,
) -> Result<()> {
    let card = Card::recorded()?;
    let counts = rehearsal.counts_at(n);
    let floor = card.floor(&counts);
    let size = work.size_in_words(n);
    print_bound(&card, &counts, floor, &size);

    if cfg!(debug_assertions) {
        println!("\nNo verdict: a debug build is unfair to the CPU. Add `--release`.");
        return Ok(());
    }
    // Twice the arrays, to leave the CPU function some room of its own.
    if available_host_memory().is_some_and(|free| 2.0 * counts.bytes_copied > free as f64) {
        println!("\nNo verdict: this computer has too little free memory to run {size}.");
        return Ok(());
    }
    println!("\nMeasured on your CPU, with {size}");
    let instance = work.at(n)?;
    let mut out = vec![Out::UNSET; instance.plan.results()];
    let mut run = || work.on_cpu(&instance, black_box(&mut out));
    let one_core = on_one_core(|| time("CPU, one core", repeats, &mut run))?;
    let all_cores = time("CPU, all cores", repeats, &mut run)?;
    let launches = counts.launches * card.launch_ms;
    println!("\n{}", verdict(one_core.min(all_cores), floor, launches));
    Ok(())
}

fn print_bound(card: &Card, counts: &Counts, floor: Floor, size: &str) {
    let row = |label, value, unit| println!("{}", table_line(label, &rounded(value), unit));
    println!("\nFrom the simulator's counts, scaled to {size}");
    println!("{}", table_line("launches", &commas(counts.launches.round()), ""));
    row("copied over PCIe", counts.bytes_copied / 1e6, "MB");
    row("touched by the kernels", counts.bytes_touched / 1e6, "MB");
    row("f32 and f64 operations", (counts.f32_operations + counts.f64_operations) / 1e6, "million");
    println!("\nA bound, not a measurement: the least that an {} could take", card.name);
    row("copies, at least", floor.copies, "ms");
    row("kernels, at least", floor.kernels(), "ms");
    row("round trip, at least", floor.round_trip(), "ms");
    let launches = counts.launches * card.launch_ms;
    if launches > floor.kernels() {
        println!("\nAn estimate: the same, with the recorded cost of each launch");
        row("launching, about", launches, "ms");
        row("round trip, about", floor.round_trip_with(launches), "ms");
    }
}

fn time(label: &str, repeats: usize, run: &mut impl FnMut()) -> Result<f64> {
    let start = Instant::now();
    run();
    let mut ms = start.elapsed().as_secs_f64() * 1e3;
    if ms < LONG_RUN_MS {
        let samples = Samples::by_clock(repeats, || {
            run();
            Ok(())
        })?;
        ms = samples.median();
    }
    println!("{}", table_line(label, &rounded(ms), "ms"));
    Ok(ms)
}

/// A bound can rule the GPU out, but never in. `launches` is what they took on the book's card.
fn verdict(cpu: f64, floor: Floor, launches: f64) -> String {
    let best_lead = cpu / floor.round_trip();
    if best_lead < CLEAR_LEAD {
        let way_back = if cpu / floor.kernels() >= CLEAR_LEAD {
            "The copies alone take too long. Only more work on the same data would help."
        } else {
            "The kernels alone could not be faster either, so saving copies would not help."
        };
        return format!(
            "Verdict: stay on the CPU. Even at its limits, that card would not be clearly ahead.\n{way_back}"
        );
    }
    let likely_lead = cpu / floor.round_trip_with(launches);
    if launches > floor.round_trip() && likely_lead < CLEAR_LEAD {
        return format!(
            "Verdict: probably stay on the CPU. At that card's recorded speed, the launches alone \
             would take about {} ms.\nFuse them, or replay them as a graph (chapter 15).",
            rounded(launches)
        );
    }
    let caution = if launches > floor.round_trip() {
        format!(
            "At its recorded speed the launches alone would take about {} ms, so expect no more \
             than about {} times.",
            rounded(launches),
            rounded(likely_lead)
        )
    } else {
        "A real run will gain less, often much less, and only a GPU can say how much.".into()
    };
    format!(
        "Verdict: worth trying on a GPU. That card could be at most {} times as fast as your CPU.\n\
         {caution}",
        rounded(best_lead)
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    const FLOOR: Floor = Floor { memory: 1.0, arithmetic: 2.0, copies: 8.0 };

    #[test]
    fn a_bound_rules_out_and_never_promises() {
        let cases = [
            (11.0, 0.0, "stay on the CPU. Even"),
            (11.0, 0.0, "The copies alone take too long"),
            (2.0, 0.0, "saving copies would not help"),
            (50.0, 45.0, "probably stay on the CPU"),
            (50.0, 5.0, "at most 5.00 times"),
            (50.0, 17.0, "no more than about 2.00 times"),
        ];
        for (cpu, launches, phrase) in cases {
            let verdict = verdict(cpu, FLOOR, launches);
            assert!(verdict.contains(phrase), "{phrase}: {verdict}");
        }
    }
}
