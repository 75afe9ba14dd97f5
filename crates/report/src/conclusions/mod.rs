//! Says in words what the numbers show. Every claim here depends on them.

use first_kernel_lessons::lesson::{commas, counted};
use first_kernel_lessons::timing::rounded;

use super::data::{Arithmetic, Attempt, Report, Size, USUAL_BLOCK};
use first_kernel_lessons::judge::{BreakEven, CLEAR_LEAD};

pub const DEBUG_WARNING: &str = "A debug build makes the CPU's times far too long, \
    so every comparison flatters the GPU. Measure with `--release`.";

/// f64 is worth avoiding if it takes more than this many times as long as f32.
pub const DEAR: f64 = 4.0;

pub struct Conclusion {
    pub headline: String,
    pub evidence: String,
}

/// The questions that a report answers, in order.
#[derive(Clone, Copy)]
pub enum Topic {
    Time,
    BlockSize,
    Bandwidth,
    Transfers,
    Size,
    Reuse,
    F32,
    F64,
}

impl Topic {
    pub const ALL: [Self; 8] = {
        use Topic::*;
        [Time, BlockSize, Bandwidth, Transfers, Size, Reuse, F32, F64]
    };

    pub fn conclude(self, report: &Report) -> Conclusion {
        let (headline, evidence) = match self {
            Self::Time => time(report.largest()),
            Self::BlockSize => block_size(report),
            Self::Bandwidth => bandwidth(report),
            Self::Transfers => transfers(report),
            Self::Size => size(report),
            Self::Reuse => reuse(report),
            Self::F32 => arithmetic("f32", &report.arithmetic_f32),
            Self::F64 => {
                let (headline, evidence) = arithmetic("f64", &report.arithmetic_f64);
                (headline, evidence + &price_of_f64(report).unwrap_or_default())
            }
        };
        Conclusion { headline, evidence }
    }
}

fn time(size: &Size) -> (String, String) {
    // Taken from the whole, because a saved report's copies may have been timed in other runs.
    let copies = size.round_trip.ms - size.kernel.ms;
    let culprit = if copies > size.kernel.ms { "copying" } else { "the kernel" };
    let evidence = format!(
        "Adding {} from pageable memory takes {} ms, of which the kernel is {} ms. \
         The CPU does the whole job in {} ms.",
        counted(size.elements, "pair"),
        rounded(size.round_trip.ms),
        rounded(size.kernel.ms),
        rounded(size.cpu_ms())
    );
    (format!("Most of a round trip is {culprit}."), evidence)
}

fn block_size(report: &Report) -> (String, String) {
    let (best, worst) = (report.fastest_block(), report.slowest_block());
    let headline = if worst.is_about_as_fast_as(best) {
        "The block size hardly matters.".into()
    } else if report.block_size_to_use() == USUAL_BLOCK {
        "Blocks of 256 threads are a good choice.".into()
    } else {
        format!("Prefer blocks of {} threads to 256.", commas(best.threads))
    };
    let evidence = format!(
        "The plain kernel is fastest with {}, and takes {} times as long with {}.",
        commas(best.threads),
        rounded(worst.kernel.ms / best.kernel.ms),
        commas(worst.threads)
    );
    (headline, evidence)
}

fn bandwidth(report: &Report) -> (String, String) {
    let size = report.largest();
    let [plain, float4] =
        [size.kernel, size.float4_kernel].map(|time| time.gb_per_s(size.elements, 12));
    let headline = match report.rated_gb_per_s.map(|rated| plain.max(float4) / rated) {
        _ if size.elements.saturating_mul(12) / 3 < report.l2_cache_bytes => {
            "These arrays are too small to measure the memory behind the cache."
        }
        Some(0.75..) => "The addition runs close to the memory's limit.",
        Some(_) => "The addition falls well short of the memory's limit.",
        None => "This card does not give its memory's limit.",
    };
    let rating = report.rated_gb_per_s.map(|rated| format!(", of a rated {}", rounded(rated)));
    let evidence = format!(
        "It moves {} GB/s as it is, and {} with float4{}.",
        rounded(plain),
        rounded(float4),
        rating.unwrap_or_default()
    );
    (headline.into(), evidence)
}

fn transfers(report: &Report) -> (String, String) {
    let ordinary = report.largest().round_trip.ms;
    let (best, best_ms) = report.best_technique();
    let mut skipped = Vec::new();
    for (name, attempt) in report.techniques() {
        if let Attempt::Skipped(reason) = attempt {
            skipped.push((name, reason));
        }
    }
    let headline = if ordinary / best_ms >= CLEAR_LEAD {
        let gain = rounded(ordinary / best_ms);
        format!("The {best} round trip is {gain} times as fast as the pageable one.")
    } else {
        "No technique that ran clearly beats the pageable round trip.".into()
    };
    let mut evidence = format!("The best takes {} ms", rounded(best_ms));
    if let Some(floor) = report.transfers.floor.time() {
        evidence += &format!(
            ", or {} times the pinned upload alone, which runs at {} GB/s",
            rounded(best_ms / floor.ms),
            rounded(floor.gb_per_s(report.largest().elements, 8))
        );
    }
    if let Some((_, reason)) = skipped.first() {
        let names: Vec<_> = skipped.iter().map(|(name, _)| *name).collect();
        evidence += &format!(". Skipped {}, because {reason}", names.join(", "));
    }
    (headline, evidence + ".")
}

fn size(report: &Report) -> (String, String) {
    // The best round trip. Only the largest size was tried with every technique.
    let gpu = |size: &Size| {
        let mut attempts = vec![size.mapped.clone()];
        if size.elements == report.largest().elements {
            attempts.extend(report.techniques().map(|(_, attempt)| attempt));
        }
        let times = attempts.iter().filter_map(Attempt::time);
        times.fold(size.round_trip.ms, |best, time| best.min(time.ms))
    };
    let passes = |cpu: fn(&Size) -> f64| {
        let leads = report.sizes.iter().map(|size| (size.elements, cpu(size) / gpu(size)));
        match BreakEven::find(leads) {
            BreakEven::Always => "at every size tried".into(),
            BreakEven::At(n) => format!("from about {}", counted(n, "element")),
            BreakEven::Never => "nowhere".into(),
        }
    };
    let lead = report.largest().cpu_ms() / gpu(report.largest());
    let headline = if lead >= CLEAR_LEAD {
        format!("The GPU wins a single addition {}.", passes(Size::cpu_ms))
    } else if lead > 1.0 / CLEAR_LEAD {
        "A single large addition is a draw.".into()
    } else {
        "The CPU wins a single addition, even a large one.".into()
    };
    let largest = report.largest();
    let one_core = if largest.one_core.ms > gpu(largest) {
        format!("It passes one core {}.", passes(|size| size.one_core.ms))
    } else {
        "Even one core is ahead.".into()
    };
    let evidence = format!(
        "At the largest size, the best round trip takes {} times as long as the \
         CPU. {one_core}",
        rounded(1.0 / lead)
    );
    (headline, evidence)
}

fn reuse(report: &Report) -> (String, String) {
    sweep("On resident data", "step", "", report.reuse_leads())
}

fn arithmetic(name: &str, points: &[Arithmetic]) -> (String, String) {
    sweep(&format!("In {name}"), "FMA", " an element", Arithmetic::leads(points))
}

/// Each lead is the CPU's time over the GPU's, at so many of `noun`.
fn sweep(setting: &str, noun: &str, each: &str, leads: Vec<(usize, f64)>) -> (String, String) {
    let amount = |x| counted(x, noun) + each;
    let (first, (last, lead)) = (leads[0].0, leads[leads.len() - 1]);
    let outcome = match BreakEven::find(leads) {
        BreakEven::Always => {
            format!("the GPU beats all cores even at {}", amount(first))
        }
        BreakEven::At(x) => {
            format!("the GPU passes all cores at about {}", amount(x))
        }
        BreakEven::Never => format!("the CPU is still ahead at {}", amount(last)),
    };
    let (winner, by) = if lead > 1.0 { ("GPU", lead) } else { ("CPU", 1.0 / lead) };
    let evidence = format!(
        "At {}, the {winner} is {} times as fast, pageable copies included.",
        amount(last),
        rounded(by)
    );
    (format!("{setting}, {outcome}."), evidence)
}

fn price_of_f64(report: &Report) -> Option<String> {
    let price = report.price_of_f64()?;
    let advice = if price > DEAR { "avoid f64 where you can" } else { "f64 is affordable" };
    Some(format!(" The kernel takes {} times as long as in f32, so {advice}.", rounded(price)))
}

#[cfg(test)]
mod tests;
