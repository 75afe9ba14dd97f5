//! After how many steps does the GPU draw level? Predicted, then measured.

use anyhow::Result;
use first_kernel::lesson::counted;
use first_kernel::timing::Bench;

use crate::cpu::Cores;
use crate::gpu::{Gpu, Work};
use crate::job::Job;
use crate::parts::{Costs, Parts};

const LENGTHS: [u16; 8] = [1, 4, 16, 64, 256, 1024, 4096, 16_384];

#[derive(Clone, Copy)]
enum Way {
    Chained,
    Fused,
}

/// One job's times on the GPU and on the CPU, in milliseconds.
#[derive(Clone, Copy)]
struct Times {
    steps: f64,
    gpu: f64,
    cpu: f64,
}

pub fn find(
    bench: &mut Bench,
    job: &mut Job,
    gpu: &mut Gpu,
    parts: &Parts,
) -> Result<()> {
    let is_simulated = first_kernel::is_simulator(gpu.stream().context());
    let lengths = if is_simulated { &LENGTHS[..1] } else { &LENGTHS[..] };

    for (title, way) in [("Chained", Way::Chained), ("Fused", Way::Fused)] {
        bench.section(title);
        let mut against_one = Vec::new();
        let mut against_all = Vec::new();
        for &steps in lengths {
            let on_gpu = time_gpu(bench, job, gpu, way, steps)?;
            let on_one = time_cpu(bench, job, Cores::One, way, steps)?;
            let on_all = time_cpu(bench, job, Cores::All, way, steps)?;
            let steps = f64::from(steps);
            against_one.push(Times { steps, gpu: on_gpu, cpu: on_one });
            against_all.push(Times { steps, gpu: on_gpu, cpu: on_all });
            let is_well_ahead = 2.0 * on_gpu < on_one.min(on_all);
            if is_well_ahead {
                break;
            }
        }
        if !is_simulated {
            let one = predict(way, parts.copies, parts.gpu, parts.one_core);
            let all = predict(way, parts.copies, parts.gpu, parts.all_cores);
            show(bench, "predicted against one core", one);
            show(bench, "measured against one core", crossing(&against_one));
            show(bench, "predicted against all cores", all);
            show(bench, "measured against all cores", crossing(&against_all));
        }
    }
    Ok(())
}

fn predict(way: Way, copies: f64, gpu: Costs, cpu: Costs) -> Option<f64> {
    match way {
        Way::Chained => catch_up(copies, cpu.pass - gpu.pass),
        // A fused job takes as long as a pass or as its arithmetic, whichever is longer.
        Way::Fused => {
            let by_arithmetic = catch_up(copies, cpu.fused_step - gpu.fused_step)?;
            let by_the_gpus_pass = (copies + gpu.pass) / cpu.fused_step;
            let steps = by_arithmetic.max(by_the_gpus_pass);
            let is_always_ahead = steps * cpu.fused_step <= cpu.pass;
            Some(if is_always_ahead { 0.0 } else { steps })
        }
    }
}

/// The steps that it takes to make up a handicap. `None` means never.
fn catch_up(handicap: f64, gain_a_step: f64) -> Option<f64> {
    if handicap <= 0.0 {
        return Some(0.0);
    }
    if gain_a_step <= 0.0 {
        return None;
    }
    Some(handicap / gain_a_step)
}

/// Where the GPU took a lead that it kept, reading along a straight line between
/// the last job that it lost and the next.
fn crossing(jobs: &[Times]) -> Option<f64> {
    let Some(last_loss) = jobs.iter().rposition(|job| job.gpu >= job.cpu) else {
        return Some(0.0);
    };
    let lost = jobs[last_loss];
    let won = jobs.get(last_loss + 1)?;
    let behind = lost.gpu - lost.cpu;
    let ahead = won.cpu - won.gpu;
    let gain_a_step = (behind + ahead) / (won.steps - lost.steps);
    let more_steps = catch_up(behind, gain_a_step)?;
    Some(lost.steps + more_steps)
}

fn time_gpu(
    bench: &Bench,
    job: &mut Job,
    gpu: &mut Gpu,
    way: Way,
    steps: u16,
) -> Result<f64> {
    let work = match way {
        Way::Chained => Work::Chained(steps),
        Way::Fused => Work::Fused(steps),
    };
    let label = format!("GPU, {}", counted(steps, "step"));
    job.time(bench, &label, steps, |accounts| gpu.round_trip(accounts, work))
}

fn time_cpu(
    bench: &Bench,
    job: &mut Job,
    cores: Cores,
    way: Way,
    steps: u16,
) -> Result<f64> {
    let label = format!("{cores}, {}", counted(steps, "step"));
    job.time(bench, &label, steps, |accounts| {
        match way {
            Way::Chained => cores.chained(accounts, steps),
            Way::Fused => cores.fused(accounts, steps),
        }
        Ok(())
    })
}

fn show(bench: &Bench, label: &str, steps: Option<f64>) {
    match steps {
        Some(steps) if steps <= 1.0 => bench.count(label, 1, "step"),
        Some(steps) => bench.count(label, steps.ceil() as usize, "steps"),
        None => println!("  {label}: the GPU does not catch up"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The GPU takes 100 and a step of 1, against these times for 1, 4, 16 and 64 steps.
    fn crossing_against(cpu: [f64; 4]) -> Option<f64> {
        let mut jobs = Vec::new();
        for (steps, cpu) in [1.0, 4.0, 16.0, 64.0].into_iter().zip(cpu) {
            jobs.push(Times { steps, gpu: 100.0 + steps, cpu });
        }
        crossing(&jobs)
    }

    #[test]
    fn the_measured_crossing_agrees_with_the_prediction_on_straight_lines() {
        let gpu = Costs { pass: 1.0, fused_step: 0.5 };
        let cpu = Costs { pass: 6.0, fused_step: 1.0 };
        assert_eq!(predict(Way::Chained, 100.0, gpu, cpu), Some(20.0));
        assert_eq!(crossing_against([6.0, 24.0, 96.0, 384.0]), Some(20.0));
        assert_eq!(predict(Way::Fused, 100.0, gpu, cpu), Some(200.0));
        assert_eq!(predict(Way::Fused, 2.0, gpu, cpu), Some(0.0));
        assert_eq!(predict(Way::Chained, 100.0, cpu, gpu), None);
    }

    #[test]
    fn a_lead_counts_only_if_it_is_kept() {
        assert_eq!(crossing_against([200.0, 24.0, 96.0, 384.0]), Some(20.0));
        assert_eq!(crossing_against([200.0, 200.0, 200.0, 100.0]), None);
        assert_eq!(crossing_against([200.0; 4]), Some(0.0));
    }
}
