//! What a compiler says about a source.

use std::fmt;

use first_kernel_words::visible;
use serde::Serialize;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Severity {
    Error,
    #[default]
    Warning,
}

/// One error or warning.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Diagnostic {
    pub severity: Severity,
    /// The line of the main file that it is about, or that led to it.
    pub line: Option<u32>,
    /// The column of that line, from 1.
    pub column: Option<u32>,
    /// What is wrong, in one line.
    pub message: String,
    /// The whole report, with the quoted line, notes and help.
    #[serde(skip)]
    pub text: String,
}

impl Diagnostic {
    /// Their reports, with a blank line between each two.
    pub fn join(all: &[Self]) -> String {
        Vec::from_iter(all.iter().map(|one| visible(&one.text))).join("\n\n")
    }
}

/// Why a source gave no PTX.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Error {
    /// The source is at fault.
    Source {
        /// All that there is to say, for a terminal.
        report: String,
        /// The same, for an editor to mark. It is empty if no line is at fault.
        diagnostics: Vec<Diagnostic>,
    },
    /// The source may be right, but this compiler lacks something that it uses.
    NotAvailable {
        /// Such as "the header `cub/cub.cuh`".
        feature: String,
        /// The line of the main file that uses it.
        line: Option<u32>,
    },
    /// The compiler is missing. This says how to install it.
    NotInstalled(String),
    /// The compiler does not work, or wrote something that we do not recognise.
    Broken(String),
}

impl Error {
    /// A fault of the source as a whole.
    pub fn in_source(report: impl Into<String>) -> Self {
        Self::Source { report: report.into(), diagnostics: Vec::new() }
    }

    pub fn not_available(feature: impl Into<String>) -> Self {
        Self::NotAvailable { feature: feature.into(), line: None }
    }

    /// Puts a clause before the reason that a compiler cannot be used.
    pub fn after(self, clause: &str) -> Self {
        match self {
            Self::NotInstalled(reason) => Self::NotInstalled(format!("{clause}{reason}")),
            Self::Broken(reason) => Self::Broken(format!("{clause}{reason}")),
            other => other,
        }
    }

    /// Says, in one line, that the checking build failed for this reason.
    pub fn as_note(&self) -> String {
        let reason = match self {
            Self::NotAvailable { feature, line } => uses(feature, *line),
            Self::Source { diagnostics, .. } => {
                let first = diagnostics.iter().find(|one| one.severity == Severity::Error);
                match first.and_then(|error| error.line) {
                    Some(line) => format!("its compiler refuses line {line}"),
                    None => "its compiler refuses the source".into(),
                }
            }
            Self::NotInstalled(text) | Self::Broken(text) => text.replace("\nhelp: ", "; "),
        };
        format!("The checking build was not made: {}.", visible(&reason))
    }

    /// The compiler's output is not what that compiler writes.
    pub fn damaged(reason: impl fmt::Display) -> Self {
        Self::Broken(format!("the compiler's output is damaged: {reason}"))
    }
}

/// Such as "line 3 uses CUB".
pub fn uses(feature: &str, line: Option<u32>) -> String {
    match line {
        Some(line) => format!("line {line} uses {feature}"),
        None => format!("the source uses {feature}"),
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Source { report: text, .. } | Self::NotInstalled(text) | Self::Broken(text) => {
                f.write_str(&visible(text))
            }
            Self::NotAvailable { feature, line } => {
                write!(f, "{}, which is not available without NVRTC", uses(feature, *line))
            }
        }
    }
}

impl std::error::Error for Error {}

impl From<first_kernel_ptx::Error> for Error {
    fn from(error: first_kernel_ptx::Error) -> Self {
        Self::damaged(error)
    }
}
