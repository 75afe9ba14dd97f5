//! What to do on this machine, in a few plain instructions. Each depends on the measurements.

use first_kernel_lessons::judge::{BreakEven, CLEAR_LEAD};
use first_kernel_views::{commas, counted};

use crate::conclusions::DEAR;
use crate::data::{Arithmetic, Report};

pub fn for_machine(report: &Report) -> Vec<String> {
    let mut advice = vec![light_work(report), heavy_work(report), many_steps(report)];
    advice.extend(copies(report));
    advice.push(format!("Start with blocks of {} threads.", commas(report.block_size_to_use())));
    if report.price_of_f64().is_some_and(|price| price > DEAR) {
        advice.push("Use f32 wherever its seven digits are enough.".into());
    }
    advice
}

fn light_work(report: &Report) -> String {
    let (technique, ms) = report.best_technique();
    if report.largest().cpu_ms() / ms < CLEAR_LEAD {
        return "Keep a single pass of light arithmetic on the CPU.".into();
    }
    format!("Send even light arithmetic on large arrays to the GPU, by the {technique} round trip.")
}

fn heavy_work(report: &Report) -> String {
    match BreakEven::find(Arithmetic::leads(&report.arithmetic_f32)) {
        BreakEven::Always => "Use the GPU for any arithmetic on large arrays.".into(),
        BreakEven::At(rounds) => format!(
            "Use the GPU for a kernel that does more than about {} on each element. The \
             profiler counts that as {}.",
            counted(rounds, "multiply-add"),
            counted(2 * rounds, "operation")
        ),
        BreakEven::Never => {
            "Do not count on more arithmetic to repay the copies: it never did.".into()
        }
    }
}

fn many_steps(report: &Report) -> String {
    match BreakEven::find(report.reuse_leads()) {
        BreakEven::Always => "Keep the data on the device between steps.".into(),
        BreakEven::At(steps) => format!(
            "Use the GPU for more than about {} on the same data, and keep the data on the \
             device between them.",
            counted(steps, "light step")
        ),
        BreakEven::Never => "Keep chains of light steps on the CPU.".into(),
    }
}

fn copies(report: &Report) -> Option<String> {
    let ordinary = report.largest().round_trip.ms;
    let (technique, ms) = report.best_technique();
    if ordinary / ms < CLEAR_LEAD {
        return None;
    }
    let staging_helps =
        report.transfers.staged.time().is_some_and(|staged| ordinary / staged.ms >= CLEAR_LEAD);
    Some(if technique == "staged" {
        "Stage large copies on several cores.".into()
    } else if staging_helps {
        "Keep large arrays in pinned memory. If they must be Vecs, stage the copies.".into()
    } else {
        "Keep large arrays in pinned memory.".into()
    })
}
