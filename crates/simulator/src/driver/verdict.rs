//! What `first-kernel exec` learns from the simulators of a program's processes: files in its folder.

use std::io::Write;
use std::path::{Path, PathBuf};

use super::wire::FOLDER_VARIABLE;
use crate::{Finding, FindingKind};

const NOTES: &str = "notes";

/// What has been reported.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// A mistake.
    Mistake,
    /// Something that the simulator cannot run or decide.
    CannotTell,
    /// The program has read an error that a GPU might not have given. It may have dealt with it.
    Limit,
}

impl Verdict {
    pub(super) fn of(finding: &Finding) -> Self {
        match finding.is_undecided || finding.kind == FindingKind::NotSimulated {
            true => Self::CannotTell,
            false => Self::Mistake,
        }
    }

    fn file_name(self) -> &'static str {
        match self {
            Self::Mistake => "mistake",
            Self::CannotTell => "cannot-tell",
            Self::Limit => "limit",
        }
    }

    pub(super) fn record(self) {
        append(self.file_name(), "");
    }

    /// The gravest one in a folder.
    pub fn in_folder(folder: &Path) -> Option<Self> {
        let all = [Self::Mistake, Self::CannotTell, Self::Limit];
        all.into_iter().find(|verdict| folder.join(verdict.file_name()).exists())
    }
}

/// Keeps the explanation of an error that the program has read, in case the program then fails.
pub fn keep_note(text: &str) {
    append(NOTES, &format!("{text}\n\n"));
}

/// The explanations of the errors that a program has read.
pub fn notes_in(folder: &Path) -> String {
    std::fs::read_to_string(folder.join(NOTES)).unwrap_or_default()
}

fn append(name: &str, text: &str) {
    let Some(folder) = std::env::var_os(FOLDER_VARIABLE).map(PathBuf::from) else { return };
    let file = std::fs::File::options().append(true).create(true).open(folder.join(name));
    if let Err(error) = file.and_then(|mut file| file.write_all(text.as_bytes())) {
        super::tell(format_args!("error: cannot write to {}: {error}", folder.display()));
    }
}
