//! What came of a run. These names are in the JSON, so scripts depend on them.

use first_kernel_compilation::Diagnostic;
use first_kernel_sim::{Finding, FindingKind, Profile, Site};
use serde::{Serialize, Serializer};

use super::buffer::Buffer;
use super::picture::Grids;
use super::plan::Step;
use super::profile::Profiles;
use super::summary::Summary;

const FORMAT: u32 = 1;

/// From the best to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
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
    /// The launch line at fault for that.
    #[serde(skip)]
    pub error_line: Option<usize>,
    /// The compiler's errors, or else its warnings.
    #[serde(skip)]
    pub diagnostics: Vec<Diagnostic>,
    /// The file is a whole program, whose host code has not run.
    #[serde(skip)]
    pub has_main: bool,
    /// The `expect` comments that belong to its launches.
    #[serde(skip)]
    pub expectations: usize,
    /// No launch line was left waiting behind one that failed.
    #[serde(skip)]
    pub reached_the_last_launch: bool,
    /// Why the checking build was not made, or how far it came.
    pub note: Option<String>,
    /// Up to the first that failed.
    pub launches: Vec<LaunchReport>,
    #[serde(serialize_with = "summaries")]
    pub buffers: Vec<Buffer>,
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
    #[serde(skip)]
    pub(crate) has_run: bool,
    /// Why there was no check.
    pub note: Option<String>,
    pub printed: String,
    pub findings: Vec<Remark>,
    pub warnings: Vec<Remark>,
    pub picture: Option<String>,
    #[serde(skip)]
    pub grids: Option<Grids>,
    #[serde(skip)]
    pub grid: [u32; 3],
    #[serde(skip)]
    pub block: [u32; 3],
    #[serde(skip)]
    pub profile: Option<Profile>,
}

/// A finding or a warning.
#[derive(Serialize)]
pub struct Remark {
    pub kind: Kind,
    pub line: Option<u32>,
    pub message: String,
    #[serde(skip)]
    pub title: String,
    #[serde(skip)]
    pub sites: Box<[Site]>,
    #[serde(skip)]
    pub verdict: Verdict,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    /// Part of an `output` has no value after the last launch that is given it.
    NeverWritten,
    CannotRun,
    /// A GPU's driver returned an error.
    Driver,
    #[serde(untagged)]
    Finding(FindingKind),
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
            error_line: None,
            diagnostics: Vec::new(),
            has_main: false,
            expectations: 0,
            reached_the_last_launch: false,
            note: None,
            profile: None,
        }
    }

    pub fn refuse(&mut self, Refusal { verdict, message, line }: Refusal) {
        (self.verdict, self.error, self.error_line) = (verdict, Some(message), line);
    }

    /// Names the device, for the report and for each launch that reached it.
    pub fn set_device(&mut self, name: String) {
        for launch in self.launches.iter_mut().filter(|launch| launch.has_run) {
            launch.ran_on = Some(name.clone());
        }
        self.device = Some(name);
    }
}

fn summaries<S: Serializer>(buffers: &[Buffer], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(buffers.iter().map(Summary::of))
}

impl LaunchReport {
    pub(crate) fn new(step: &Step) -> Self {
        Self {
            line: step.line.number,
            text: step.line.text.clone(),
            kernel: step.signature.name.clone(),
            grid: step.launch.grid,
            block: step.launch.block,
            ..Self::default()
        }
    }

    pub fn verdict(&self) -> Verdict {
        self.findings.iter().map(|finding| finding.verdict).max().unwrap_or(Verdict::Clean)
    }
}

impl Remark {
    pub fn new(kind: Kind, title: String, verdict: Verdict) -> Self {
        Self {
            kind,
            line: None,
            message: format!("error: {title}"),
            title,
            sites: Box::new([]),
            verdict,
        }
    }

    pub fn cannot_run(error: impl std::error::Error) -> Self {
        Self::new(
            Kind::CannotRun,
            format!("the launch could not be run: {error}"),
            Verdict::CannotTell,
        )
    }
}

impl From<&Finding> for Remark {
    fn from(finding: &Finding) -> Self {
        Self {
            kind: Kind::Finding(finding.kind),
            line: finding.sites.first().and_then(|site| site.line),
            message: finding.to_string(),
            title: finding.title.clone(),
            sites: finding.sites.clone().into(),
            verdict: Verdict::of_finding(finding),
        }
    }
}

impl Refusal {
    pub fn mistake(message: impl ToString) -> Self {
        Self { verdict: Verdict::Mistake, message: message.to_string(), line: None }
    }

    pub fn about(self, label: &str) -> Self {
        Self { message: format!("for {label}, {}", self.message), ..self }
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
