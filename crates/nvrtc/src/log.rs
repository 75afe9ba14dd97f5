//! NVRTC's log, taken apart.

use first_kernel_cuda_source::host_code::{Cause, Complaint};
use first_kernel_cuda_source::listing::Place;

#[derive(Debug, PartialEq, Eq)]
pub struct Message {
    pub is_error: bool,
    pub text: String,
    /// A complaint about an option has none.
    pub place: Option<Place>,
    /// Further lines, such as the types of a call's arguments.
    pub notes: Vec<String>,
    /// If the place is in a template: where that was used, where that in turn was used, and so on.
    pub uses: Vec<Place>,
}

pub fn parse(log: &str) -> Vec<Message> {
    let mut messages: Vec<Message> = Vec::new();
    let mut lines = log.lines().peekable();
    let mut takes_notes = false;
    while let Some(line) = lines.next() {
        // Newer versions quote the source, above a caret.
        if line.starts_with(' ') && lines.next_if(|next| next.trim() == "^").is_some() {
            continue;
        }
        if let Some(message) = Message::starting_at(line) {
            messages.push(message);
            takes_notes = true;
            continue;
        }
        let Some(message) = messages.last_mut() else { continue };
        if let Some(place) = place_of_use(line) {
            message.uses.push(place);
        }
        takes_notes &= line.starts_with(' ') && !line.trim().starts_with("detected during");
        if takes_notes {
            message.notes.push(line.trim().into());
        }
    }
    messages
}

/// Splits `/kernels/a.cu(3): rest`.
fn located(line: &str) -> Option<(Place, &str)> {
    let (head, rest) = line.split_once("): ")?;
    let (path, number) = head.rsplit_once('(')?;
    Some((Place { path: path.into(), line: number.parse().ok()? }, rest))
}

/// NVRTC 12.0 writes `a.cu(3): here`, and later ones `at line 3 of a.cu`. Both leave out a file
/// that is the same as the last, and such a use adds nothing.
fn place_of_use(line: &str) -> Option<Place> {
    if let Some((place, "here")) = located(line) {
        return Some(place).filter(|place| !place.path.is_empty());
    }
    let (_, place) = line.rsplit_once("\" at line ")?;
    let (number, path) = place.split_once(" of ")?;
    Some(Place { path: path.into(), line: number.parse().ok()? })
}

impl Message {
    fn starting_at(line: &str) -> Option<Self> {
        if line.starts_with(' ') {
            return None;
        }
        let (place, rest) = match located(line) {
            Some((place, rest)) => (Some(place), rest),
            None => (None, line.trim_start_matches("nvrtc: ")),
        };
        let (level, text) = rest.split_once(": ")?;
        let level = level.to_lowercase();
        let is_error = level.contains("error") || level.contains("fatal");
        if !is_error && !level.contains("warning") {
            return None;
        }
        // That flag would make device code of `main`.
        let text = text.split(". Consider using -default-device").next()?.into();
        Some(Self { is_error, text, place, notes: Vec::new(), uses: Vec::new() })
    }

    /// `None` for a warning.
    pub fn complaint(&self) -> Option<Complaint<'_>> {
        let cause = match () {
            () if self.missing_header().is_some() => Cause::MissingHeader,
            () if self.is_host_function() => Cause::HostFunction,
            () if self.is_host_variable() => Cause::HostVariable,
            () if self.is_syntax() || self.text.starts_with("static assertion") => Cause::Mistake,
            () => Cause::Other,
        };
        self.is_error.then(|| Complaint {
            place: self.place.as_ref(),
            cause,
            missed_name: self.missed_name(),
        })
    }

    /// The first thing that it puts in quotation marks.
    pub fn subject(&self) -> Option<&str> {
        self.text.split('"').nth(1)
    }

    /// What stands in quotation marks after `opening`, if the message starts so.
    fn name_after(&self, opening: &str) -> Option<&str> {
        self.text.strip_prefix(opening)?.strip_prefix('"')?.split('"').next()
    }

    pub fn undefined_name(&self) -> Option<&str> {
        if self.text.contains("\" is undefined") {
            return self.name_after("identifier ");
        }
        self.name_after("the global scope has no ")
    }

    pub fn missing_from_std(&self) -> Option<&str> {
        self.name_after("namespace \"std\" has no member ")
    }

    pub fn ambiguous_function(&self) -> Option<&str> {
        let name = self.name_after("more than one instance of overloaded function ")?;
        Some(name.trim_start_matches("std::"))
    }

    pub fn is_ambiguous_operator(&self) -> bool {
        self.text.starts_with("more than one operator ") || self.text.starts_with("ambiguous \"?\"")
    }

    /// Whether it, or one of its notes, has this text.
    pub fn mentions(&self, text: &str) -> bool {
        self.notes.iter().chain([&self.text]).any(|part| part.contains(text))
    }

    pub fn missing_header(&self) -> Option<&str> {
        self.name_after("cannot open source file ")
            .or(self.name_after("could not open source file "))
    }

    /// The name of something that the code uses and NVRTC has not seen.
    pub fn missed_name(&self) -> Option<&str> {
        if let Some((_, name)) = self.text.split_once("has no member \"") {
            return name.split('"').next();
        }
        if self.text.starts_with("no operator ") {
            return Some("operator");
        }
        self.undefined_name().or(self.text.strip_suffix(" is not a template"))
    }

    /// After one of these, NVRTC may misread the lines that follow.
    pub fn is_syntax(&self) -> bool {
        self.text.starts_with("expected ") || self.text.starts_with("this declaration has no")
    }

    pub fn is_about_unused(&self) -> bool {
        !self.is_error && self.text.ends_with("was declared but never referenced")
    }

    pub fn is_about_register(&self) -> bool {
        self.is_error && self.text.contains("\"register\" storage class")
    }

    pub fn is_host_function(&self) -> bool {
        self.text.starts_with("A function ") && self.text.ends_with("not allowed in JIT mode")
    }

    pub fn is_host_variable(&self) -> bool {
        self.text.contains("host variables are not allowed")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn old_and_new_logs_give_the_same_message() {
        let old = "/include/a (1).h(2): error: no \"c\"\n   argument types are: (P)\n   detected during:\n    \
                   instantiation of \"f\" \n(5): here\n    instantiation of \"g\" \n/k.cu(7): here\n\n\
                   1 error detected in the compilation of \"/k.cu\".";
        let new = "/include/a (1).h(2): error: no \"c\"\n   argument types are: (P)\n  error: int b = c;\n     ^\n\
                   /include/b.h(4): note #3327-D: candidate\n   detected during:\n    \
                   instantiation of \"f\" at line 5\n    instantiation of \"g\" at line 7 of /k.cu\n\n\
                   Remark: The warnings can be suppressed";
        let expected = [Message {
            is_error: true,
            text: "no \"c\"".into(),
            place: Some(Place { path: "/include/a (1).h".into(), line: 2 }),
            notes: vec!["argument types are: (P)".into()],
            uses: vec![Place { path: "/k.cu".into(), line: 7 }],
        }];
        assert_eq!(parse(old), expected);
        assert_eq!(parse(new), expected);
    }
}
