//! The variable that sets how long a block may run.

use crate::DEFAULT_BUDGET;

const VARIABLE: &str = "FIRST_KERNEL_BUDGET";

/// The budget that `FIRST_KERNEL_BUDGET` sets, or else [`DEFAULT_BUDGET`].
///
/// # Errors
/// If the variable is no number of instructions.
#[doc(hidden)]
pub fn budget_from_environment() -> Result<u64, String> {
    let Some(text) = std::env::var_os(VARIABLE).filter(|text| !text.is_empty()) else {
        return Ok(DEFAULT_BUDGET);
    };
    match text.to_string_lossy().trim().replace(['_', ','], "").parse::<f64>() {
        Ok(budget) if budget >= 1.0 => Ok(budget as u64),
        _ => Err(format!("{VARIABLE} is {text:?}; it takes a number of instructions, such as 1e9")),
    }
}

/// Whether the user has chosen how long to wait.
pub fn is_set() -> bool {
    std::env::var_os(VARIABLE).is_some_and(|text| !text.is_empty())
}

/// For [`Finding::offer_larger_budget`](crate::Finding::offer_larger_budget).
#[doc(hidden)]
pub fn how_to_raise_budget(budget: u64) -> String {
    format!("set {VARIABLE}={:e}", budget.saturating_mul(100))
}
