//! The launches on which each kernel exercise is judged.
//!
//! The comment at the top of an exercise promises what its launches are like. Keep the two in step.

mod bandwidth;
mod cooperation;
mod costs;
mod elements;
mod images;
mod shapes;
mod tiles;

use anyhow::{Result, bail};
use first_kernel_cuda_source::kernels::declaration;

use super::case::{Case, Task};
use super::limits::Limit;

pub fn task(name: &str) -> Result<Task> {
    Ok(match name {
        "one_sum" => elements::one_sum(),
        "owners" => elements::owners(),
        "reverse" => elements::reverse(),
        "guard" => elements::guard(),
        "neighbours" => elements::neighbours(),
        "blend" => elements::blend(),
        "any_grid" => bandwidth::any_grid(),
        "coalesce" => bandwidth::coalesce(),
        "times_table" => images::times_table(),
        "mirror" => images::mirror(),
        "histogram" => cooperation::histogram(),
        "peak" => cooperation::peak(),
        "transpose" => images::transpose(),
        "fahrenheit" => costs::fahrenheit(),
        "agree" => costs::agree(),
        "votes" => costs::votes(),
        "banks" => costs::banks(),
        "rotate" => tiles::rotate(),
        "scan" => tiles::scan(),
        "product" => tiles::product(),
        _ => bail!("`{name}` is in the manifest but has no cases"),
    })
}

fn judged_on_answer(kernel: &'static str, parameters: &str, cases: Vec<Case>) -> Task {
    let parameters = parameters.split(", ").map(declaration).collect();
    Task { kernel, parameters, cases, spare_sectors: None, must_share_the_work: false, limits: &[] }
}

fn judged_on_cost_too(
    kernel: &'static str,
    parameters: &str,
    cases: Vec<Case>,
    limits: &'static [Limit],
) -> Task {
    Task { limits, ..judged_on_answer(kernel, parameters, cases) }
}

/// A warp's 32 floats need four sectors. In an unrolled loop they may lie in two runs, and if neither
/// starts on a sector's edge, those take up to seven. Every second float would take eight.
fn judged_on_access_too(kernel: &'static str, parameters: &str, cases: Vec<Case>) -> Task {
    Task { spare_sectors: Some(3), ..judged_on_answer(kernel, parameters, cases) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judge::exercises;

    #[test]
    fn each_exercise_states_its_limits() {
        for exercise in exercises::all().iter().filter(|exercise| !exercise.is_host_code()) {
            let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../exercises/originals");
            let source = std::fs::read_to_string(format!("{folder}/{}", exercise.file)).unwrap();
            let comments = source.lines().map_while(|line| line.strip_prefix("// "));
            let statement = Vec::from_iter(comments).join(" ");
            let task = task(&exercise.name).unwrap();
            let limits = task.limits.iter().map(|limit| match limit {
                Limit::NoBankConflicts => "no bank conflict".into(),
                Limit::NoLocalMemory => "local memory. Use none".into(),
                Limit::NoDoubles => "all the arithmetic in `float`s".into(),
                Limit::ActiveLanes(fewest) => format!("at least {fewest} of"),
                Limit::Fetches(most) => format!("at most {most} times"),
                Limit::Instructions(most) => format!("at most {most} instructions"),
            });
            let sectors = task.spare_sectors.map(|spare| format!("at most {spare} sectors more"));
            for phrase in limits.chain(sectors) {
                assert!(statement.contains(&phrase), "{} lacks `{phrase}`", exercise.file);
            }
        }
    }
}
