//! What the checker concludes.

use std::fmt;

use first_kernel_sim::FindingKind;
use serde::{Deserialize, Serialize};

pub type Verdict = Result<(), Failure>;

pub struct Judgement {
    pub verdict: Verdict,
    /// What works on a GPU but deserves a word. These fail no answer.
    pub warnings: Vec<String>,
}

impl Judgement {
    /// For an answer that never ran.
    pub fn failed(reason: Reason, message: impl ToString) -> Self {
        Self { verdict: Err(Failure::new(reason, message)), warnings: Vec::new() }
    }

    pub fn is_solved(&self) -> bool {
        self.verdict.is_ok()
    }
}

/// These names are in the JSON, so teachers' scripts depend on them.
#[derive(Clone, Copy, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Reason {
    Unreadable,
    DoesNotCompile,
    Signature,
    OutOfBounds,
    Race,
    UnwrittenRead,
    Barrier,
    EndlessLoop,
    NotSimulated,
    Fault,
    InputChanged,
    NeverWritten,
    WrongResult,
    AccessPattern,
    Waste,
    DriverCalls,
}

#[derive(Serialize)]
pub struct Failure {
    pub reason: Reason,
    pub message: String,
    /// The smallest case that fails.
    pub case: Option<String>,
    pub line: Option<u32>,
    pub picture: Option<String>,
}

impl Failure {
    pub fn new(reason: Reason, message: impl ToString) -> Self {
        Self { reason, message: message.to_string(), case: None, line: None, picture: None }
    }
}

impl From<FindingKind> for Reason {
    fn from(kind: FindingKind) -> Self {
        match kind {
            FindingKind::OutOfBounds => Self::OutOfBounds,
            FindingKind::Race => Self::Race,
            FindingKind::UnwrittenRead | FindingKind::UnsetValue => Self::UnwrittenRead,
            FindingKind::BarrierMismatch => Self::Barrier,
            FindingKind::EndlessLoop => Self::EndlessLoop,
            FindingKind::NotSimulated => Self::NotSimulated,
            _ => Self::Fault,
        }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let case = self.case.as_ref().map(|case| format!("The smallest case that fails: {case}"));
        let parts: Vec<&str> =
            [case.as_deref(), Some(self.message.trim_end()), self.picture.as_deref()]
                .into_iter()
                .flatten()
                .collect();
        f.write_str(&parts.join("\n\n"))
    }
}
