//! How long the simulator lets a block run.

use first_kernel_sim::{DEFAULT_BUDGET, Finding};

use first_kernel_runner::report::Refusal;

const VARIABLE: &str = "FIRST_KERNEL_BUDGET";

/// Takes the spellings that the simulator's driver takes.
pub fn from_environment() -> Result<u64, Refusal> {
    let Some(text) = first_kernel_tools::setting(VARIABLE) else { return Ok(DEFAULT_BUDGET) };
    match text.to_string_lossy().trim().replace(['_', ','], "").parse::<f64>() {
        Ok(budget) if budget >= 1.0 => Ok(budget as u64),
        _ => Err(Refusal::cannot_tell(format!(
            "{VARIABLE} is {text:?}; it takes a number of instructions, such as 1e9"
        ))),
    }
}

/// A line to add to a finding about a spent budget. `Module::run` knows nothing of the variable.
pub fn help(finding: &Finding, budget: u64) -> String {
    if !finding.is_undecided {
        return String::new();
    }
    let raised = budget.saturating_mul(100);
    format!("\n  = help: if it only needs longer, set {VARIABLE}={raised:e}")
}
