//! The reader's files, through as many runs of clang's front end as it takes.

use super::headers;
use super::jobs::{self, Job};
use super::log::{self, Message};
use crate::error::SOURCE_FOLDER;
use first_kernel_compilation::{Diagnostic, Error, File, Request, Severity, last_part};
use first_kernel_cuda_source::host_code::{HostCode, Warning};
use first_kernel_cuda_source::items::Item;
use first_kernel_cuda_source::listing::Listing;

/// How the variables' names start that hold the instances' addresses. Their index follows.
pub const INSTANCE: &str = "__first_kernel_instance_";

/// The source, then each header, under the paths that clang is given.
pub fn files<'a>(request: &Request<'a>) -> Vec<File<'a>> {
    let mut files = request.files();
    // A name of dots alone would be a folder's.
    let name = last_part(&files[0].path).trim_start_matches('.');
    files[0].path = format!("{SOURCE_FOLDER}_{name}");
    files
}

pub struct Source<'a> {
    request: &'a Request<'a>,
    files: &'a [File<'a>],
    host_code: HostCode<'a>,
    /// What the prelude has gained.
    added: Vec<String>,
    has_whole_prelude: bool,
}

impl<'a> Source<'a> {
    pub fn new(
        request: &'a Request<'a>,
        files: &'a [File<'a>],
        listing: &'a Listing<'a>,
        items: &'a [Item<'a>],
    ) -> Self {
        // A header may use any of it.
        let has_whole_prelude =
            listing.lines.iter().any(|line| line.is_directive && line.code.contains("include"));
        // This saves a run.
        let mut host_code = HostCode::new(listing, items);
        host_code.leave_out_launchers();
        Self { request, files, host_code, added: Vec::new(), has_whole_prelude }
    }

    pub fn job(&self) -> Job {
        let texts = self.host_code.remaining_texts();
        let mut remaining = Vec::new();
        for (file, text) in self.files.iter().zip(&texts) {
            remaining.push(File { name: file.name, path: file.path.clone(), text });
        }
        // The empty line ends a last one that ends with a backslash.
        let mut source = format!("{}\n\n", texts[0]);
        for (index, instance) in self.request.instances.iter().enumerate() {
            source += "#line 1 \"the launch line\"\n";
            source += &format!("__device__ auto* {INSTANCE}{index} = &{instance};\n");
        }
        let mut files = vec![(self.files[0].path.clone(), source)];
        files.extend(headers::all(&remaining, &self.added.concat(), self.has_whole_prelude));
        jobs::front_end(files, self.request)
    }

    /// Acts on a run that failed. Returns whether another is worth trying.
    pub fn learn(&mut self, log: &str) -> bool {
        let mut has_changed = false;
        let (messages, mut complaints) = (log::parse(log), Vec::new());
        for error in messages.iter().filter(|message| message.is_error) {
            if error.undeclared_name().is_some() && !self.has_whole_prelude {
                self.has_whole_prelude = true;
                has_changed = true;
            }
            match headers::supply(error) {
                Some(lines) if self.added.contains(&lines) => {}
                Some(lines) => {
                    self.added.push(lines);
                    self.has_whole_prelude = true;
                    has_changed = true;
                }
                None => complaints.push(error.complaint()),
            }
        }
        has_changed || self.host_code.learn(&complaints)
    }

    /// Why the run with this log failed.
    pub fn failure(&self, log: &str) -> Error {
        let messages = log::parse(log);
        let Some(first) = messages.iter().find(|message| message.is_error) else {
            return Error::damaged("clang gave neither code nor an error");
        };
        let line = self.diagnostic(first).line;
        match headers::lacking(first, self.request.source) {
            Some(feature) => Error::NotAvailable { feature, line },
            None if first.title.starts_with("clang stopped") => {
                Error::not_available("more memory or deeper nesting than clang has room for here")
            }
            None => {
                let diagnostics = Vec::from_iter(messages.iter().map(|one| self.diagnostic(one)));
                Error::Source { report: Diagnostic::join(&diagnostics), diagnostics }
            }
        }
    }

    /// Those of a run that succeeded.
    pub fn warnings(&self, log: &str) -> Vec<Diagnostic> {
        let mut messages = log::parse(log);
        if let Some(Warning { title, notes }) = self.host_code.warning() {
            // What only the host used now looks unused.
            messages.retain(|message| !message.title.contains("[-Wunused"));
            let text = notes
                .iter()
                .fold(format!("warning: {title}"), |text, note| text + "\nnote: " + note);
            messages.insert(0, Message { is_error: false, title, text, places: Vec::new() });
        }
        messages.iter().map(|message| self.diagnostic(message)).collect()
    }

    fn diagnostic(&self, message: &Message) -> Diagnostic {
        let own = message.places.iter().find(|(place, _)| place.path == self.files[0].path);
        let mut text = message.text.trim_end().to_owned();
        for file in self.files {
            text = text.replace(&format!("{}:", file.path), &format!("{}:", file.name));
        }
        Diagnostic {
            severity: if message.is_error { Severity::Error } else { Severity::Warning },
            line: own.and_then(|(place, _)| place.line.try_into().ok()),
            column: own.map(|(_, column)| *column),
            message: message.title.split(" [-W").next().unwrap_or_default().into(),
            text,
        }
    }
}
