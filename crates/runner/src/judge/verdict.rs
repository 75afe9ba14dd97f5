//! What the checker concludes.

use std::fmt;

use first_kernel_sim::{Finding, FindingKind, Site};
use serde::{Deserialize, Serialize};

pub type Verdict = Result<(), Box<Failure>>;

pub struct Judgement {
    pub verdict: Verdict,
    /// What works on a GPU but deserves a word. These fail no answer.
    pub warnings: Vec<String>,
}

impl Judgement {
    /// For an answer that never ran.
    pub fn failed(reason: Reason, message: impl ToString) -> Self {
        Self { verdict: Err(Box::new(Failure::new(reason, message))), warnings: Vec::new() }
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
    NotAttempted,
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
    /// That case, as a launch line.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub launch: Option<String>,
    pub line: Option<u32>,
    /// Where a debugger should stop.
    #[serde(skip)]
    pub sites: Box<[Site]>,
    pub picture: Option<String>,
    /// The case's arguments around the first wrong element, and what it should have been.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub values: Option<String>,
    /// What the kernel printed in that case.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub printed: String,
}

impl Failure {
    pub fn of_finding(reason: Reason, finding: &Finding) -> Self {
        let line = finding.sites.first().and_then(|site| site.line);
        Self { line, sites: finding.sites.clone().into(), ..Self::new(reason, finding) }
    }

    pub fn new(reason: Reason, message: impl ToString) -> Self {
        Self {
            reason,
            message: message.to_string(),
            case: None,
            launch: None,
            line: None,
            sites: Box::new([]),
            picture: None,
            values: None,
            printed: String::new(),
        }
    }
}

impl Reason {
    /// The answer's values are right.
    fn is_about_cost(self) -> bool {
        matches!(self, Self::AccessPattern | Self::Waste)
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
        let verb = if self.reason.is_about_cost() { "shows it" } else { "fails" };
        let case = self.case.as_ref().map(|case| format!("The smallest case that {verb}: {case}"));
        let printed = Some(self.printed.trim_end()).filter(|text| !text.is_empty());
        let printed = printed.map(|text| format!("The kernel printed:\n{text}"));
        let message = Some(self.message.trim_end().to_owned());
        let launch = self.launch.as_ref().map(|text| {
            format!(
                "To run or trace that case alone, add this line to the file:\n// launch: {text}"
            )
        });
        let parts = [case, message, self.values.clone(), printed, self.picture.clone(), launch];
        let parts = Vec::from_iter(parts.into_iter().flatten());
        f.write_str(&parts.join("\n\n"))
    }
}
