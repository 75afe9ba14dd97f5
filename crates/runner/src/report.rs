//! What came of a run. These names are in the JSON, so scripts depend on them.

use first_kernel_sim::{Finding, FindingKind, Profile};
use serde::Serialize;

use super::names::kebab_case;
use super::profile::Profiles;
use super::summary::Summary;

const FORMAT: u32 = 1;

/// From the best to the worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Clean,
    CannotTell,
    Mistake,
}

impl Verdict {
    pub fn of_finding(finding: &Finding) -> Self {
        if finding.kind == FindingKind::NotSimulated || finding.is_undecided {
            Self::CannotTell
        } else {
            Self::Mistake
        }
    }
}

#[derive(Serialize)]
pub struct Report {
    format: u32,
    pub file: String,
    /// The card's name, or the simulator's. `None` if none could be opened.
    pub device: Option<String>,
    pub verdict: Verdict,
    /// Why nothing was launched.
    pub error: Option<String>,
    /// Up to the first that failed.
    pub launches: Vec<LaunchReport>,
    pub buffers: Vec<Summary>,
    #[serde(skip)]
    pub wants_profile: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub profile: Option<Profiles>,
}

#[derive(Default, Serialize)]
pub struct LaunchReport {
    pub line: usize,
    pub text: String,
    pub kernel: String,
    /// Whether the simulator looked for mistakes.
    pub checked: bool,
    /// `None` if the check on the simulator kept it from a GPU.
    pub ran_on: Option<String>,
    /// Why there was no check, or no picture.
    pub note: Option<String>,
    pub printed: String,
    pub findings: Vec<Remark>,
    pub warnings: Vec<Remark>,
    pub picture: Option<String>,
    #[serde(skip)]
    pub profile: Option<Profile>,
}

/// A finding or a warning.
#[derive(Serialize)]
pub struct Remark {
    pub kind: String,
    pub line: Option<u32>,
    pub message: String,
    #[serde(skip)]
    pub verdict: Verdict,
}

/// Why a file's launches cannot begin.
pub struct Refusal {
    pub verdict: Verdict,
    pub message: String,
    /// The launch line at fault.
    pub line: Option<usize>,
}

impl Report {
    pub fn new(file: String) -> Self {
        Self {
            format: FORMAT,
            file,
            device: None,
            verdict: Verdict::Clean,
            error: None,
            launches: Vec::new(),
            buffers: Vec::new(),
            wants_profile: false,
            profile: None,
        }
    }
}

impl LaunchReport {
    pub fn verdict(&self) -> Verdict {
        self.findings.iter().map(|finding| finding.verdict).max().unwrap_or(Verdict::Clean)
    }
}

impl From<&Finding> for Remark {
    fn from(finding: &Finding) -> Self {
        Self {
            kind: kebab_case(finding.kind),
            line: finding.sites.first().and_then(|site| site.line),
            message: finding.to_string(),
            verdict: Verdict::of_finding(finding),
        }
    }
}

impl Refusal {
    pub fn mistake(message: impl ToString) -> Self {
        Self { verdict: Verdict::Mistake, message: message.to_string(), line: None }
    }

    /// For PTX that the simulator will not load.
    pub fn of_module(error: first_kernel_sim::Error) -> Self {
        if matches!(error, first_kernel_sim::Error::TooLarge(_)) {
            Self::mistake(error)
        } else {
            Self::cannot_tell(error)
        }
    }

    pub fn cannot_tell(message: impl ToString) -> Self {
        Self { verdict: Verdict::CannotTell, message: message.to_string(), line: None }
    }
}
