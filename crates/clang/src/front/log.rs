//! clang's messages.

use first_kernel_cuda_source::host_code::{Cause, Complaint};
use first_kernel_cuda_source::listing::Place;

#[derive(Clone)]
pub struct Message {
    pub is_error: bool,
    /// One line.
    pub title: String,
    /// With the quoted line, and any notes.
    pub text: String,
    /// Its own place and column, and then those of its notes.
    pub places: Vec<(Place, u32)>,
}

pub fn parse(log: &str) -> Vec<Message> {
    let mut messages: Vec<Message> = Vec::new();
    // The `#include`s that lead to a message stand before it.
    let mut includes = Vec::new();
    let mut is_in_our_header = false;
    for line in log.lines() {
        if let Some(include) = line.strip_prefix("In file included from ") {
            includes.extend(place_of(&format!("{include}1")));
            continue;
        }
        let heading = heading(line);
        if let Some((_, severity, title)) = heading.filter(|(_, severity, _)| *severity != "note") {
            let (is_error, title) = (severity != "warning", title.into());
            messages.push(Message { is_error, title, text: String::new(), places: Vec::new() });
        }
        let is_count = line.ends_with(" generated.") || line.contains(" generated when compiling");
        let Some(message) = messages.last_mut().filter(|_| heading.is_some() || !is_count) else {
            continue;
        };
        // Our headers are all macros, and no help to read. Why a call fits none of theirs is.
        if let Some((place, severity, title)) = heading {
            is_in_our_header = severity == "note" && place.starts_with("/include/");
            if is_in_our_header && title.starts_with("candidate function") {
                message.text.extend(["note: ", title, "\n"]);
            }
        }
        if !is_in_our_header {
            message.text.extend([line, "\n"]);
        }
        if let Some((place, ..)) = heading {
            message.places.extend(place_of(place));
            message.places.append(&mut includes);
        }
    }
    messages
}

/// The three parts of `k.cu:3:5: error: expected ';'`. The first may be empty.
fn heading(line: &str) -> Option<(&str, &'static str, &str)> {
    // A quoted line starts with the margin for its number.
    if line.starts_with(' ') || line.split(" | ").next()?.parse::<u32>().is_ok() {
        return None;
    }
    let found = ["fatal error", "error", "warning", "note"].into_iter().filter_map(|severity| {
        let (place, title) = line.split_once(&format!("{severity}: "))?;
        Some((place.trim_end_matches(": "), severity, title))
    });
    found.min_by_key(|(place, ..)| place.len())
}

fn place_of(text: &str) -> Option<(Place, u32)> {
    let (rest, column) = text.rsplit_once(':')?;
    let (path, line) = rest.rsplit_once(':')?;
    Some((Place { path: path.into(), line: line.parse().ok()? }, column.parse().ok()?))
}

impl Message {
    pub fn complaint(&self) -> Complaint<'_> {
        let is_mistake =
            ["expected ", "static assertion"].iter().any(|start| self.title.starts_with(start));
        let cause = match self.missing_header() {
            Some(_) => Cause::MissingHeader,
            None if is_mistake => Cause::Mistake,
            None => Cause::Other,
        };
        let missed_name = self.undeclared_name().or(self.missing_member().map(|(_, name)| name));
        Complaint { place: self.places.first().map(|(place, _)| place), cause, missed_name }
    }

    /// The first thing in quotation marks.
    fn subject(&self) -> Option<&str> {
        self.title.split('\'').nth(1)
    }

    pub fn missing_header(&self) -> Option<&str> {
        self.subject().filter(|_| self.title.contains("' file not found"))
    }

    #[cfg(not(target_family = "wasm"))]
    pub fn file_in_utf16(&self) -> Option<&str> {
        self.subject().filter(|_| self.title.starts_with("UTF-16 "))
    }

    #[cfg(not(target_family = "wasm"))]
    pub fn launches_from_a_kernel(&self) -> bool {
        self.title.starts_with("kernel launch from __device__ or __global__")
    }

    pub fn undeclared_name(&self) -> Option<&str> {
        const STARTS: [&str; 3] =
            ["use of undeclared identifier ", "unknown type name ", "no template named "];
        let is_undeclared = STARTS.iter().any(|start| self.title.starts_with(start));
        self.subject().filter(|_| is_undeclared && self.owner().is_none())
    }

    /// A name, after the namespace or the type that lacks it.
    pub fn missing_member(&self) -> Option<(&str, &str)> {
        Some((self.owner()?, self.subject()?))
    }

    fn owner(&self) -> Option<&str> {
        let (_, rest) = self.title.strip_prefix("no ")?.split_once("' in ")?;
        rest.split('\'').nth(1)
    }
}
