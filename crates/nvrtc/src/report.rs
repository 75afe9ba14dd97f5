//! NVRTC's messages, laid out like the simulator's findings.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use first_kernel_compilation::{Caller, Diagnostic, Severity};

use crate::help::{self, Case};
use crate::log::Message;
use first_kernel_cuda_source::host_code::Warning;
use first_kernel_cuda_source::lexer::{find_word, included, is_name};
use first_kernel_cuda_source::listing::{Line, Listing, Place};

const MOST_MESSAGES: usize = 10;
const MOST_NOTES: usize = 4;
/// NVRTC puts the instances that it is asked for in a file of this name.
const INSTANCES: &str = "__nv_name_map";

/// One error or warning, as the reader sees it.
#[derive(Default)]
pub struct Entry<'a> {
    pub is_error: bool,
    pub title: String,
    pub line: Option<&'a Line<'a>>,
    /// The word to underline. Without it, the whole line is.
    pub subject: Option<String>,
    /// A file and line number, for a line that cannot be quoted.
    pub origin: Option<String>,
    pub notes: Vec<String>,
    pub helps: Vec<String>,
}

/// One entry for each line that has errors, less those that an earlier error may have caused.
pub fn errors(
    messages: &[Message],
    listing: &Listing,
    has_nvidias_headers: bool,
    caller: Caller,
) -> String {
    let errors: Vec<&Message> = messages.iter().filter(|message| message.is_error).collect();
    let mut entries = Vec::new();
    let mut has_lost_its_way = false;
    let mut hidden = 0;
    for errors in errors.chunk_by(|a, b| a.place.is_some() && a.place == b.place) {
        let first = errors[0];
        let mut entry = Entry::new(first, listing);
        let mut has_habit = false;
        if let Some(index) = first.place.as_ref().and_then(|place| listing.find(place)) {
            let (line, above) = (&listing.lines[index], listing.above(index));
            let case = Case { errors, line, above, has_nvidias_headers, caller };
            entry.helps = case.habits();
            has_habit = !entry.helps.is_empty();
            if !has_habit {
                entry.helps.extend(case.help());
            }
        } else if entry.line.is_none() && first.place.as_ref().is_some_and(is_in_a_library) {
            blame_an_include(&mut entry, first, listing, has_nvidias_headers);
        }
        let is_sure = !has_lost_its_way || has_habit || first.is_host_function();
        if is_sure && entries.len() < MOST_MESSAGES {
            entries.push(entry);
        } else {
            hidden += 1;
        }
        has_lost_its_way |=
            has_habit || errors.iter().any(|error| error.text.starts_with("expected "));
        has_lost_its_way |= first.place.as_ref().is_some_and(is_in_a_library);
    }
    let mut text = render(&entries);
    if hidden > 0 {
        text += "\n\nnote: there are more errors, which may disappear when these are fixed";
    }
    text
}

/// The warnings that the reader can do something about.
pub fn warnings<'a>(messages: &'a [Message], listing: &'a Listing) -> Vec<Entry<'a>> {
    let mut entries = Vec::new();
    for message in messages {
        let is_foreign =
            |place: &Place| is_in_a_library(place) && listing.name_of(&place.path).is_none();
        if !message.place.as_ref().is_some_and(is_foreign) && entries.len() < MOST_MESSAGES {
            let mut entry = Entry::new(message, listing);
            entry.helps.extend(entry.line.and_then(|line| help::for_warning(message, line)));
            entries.push(entry);
        }
    }
    entries
}

fn is_in_a_library(place: &Place) -> bool {
    place.path.replace('\\', "/").contains("/include/") || place.path.contains("__nv_nvrtc")
}

/// Our <cub/cub.cuh> includes NVIDIA's, so it is there that a missing installation shows.
fn blame_an_include<'a>(
    entry: &mut Entry<'a>,
    error: &Message,
    listing: &'a Listing,
    has_nvidias_headers: bool,
) {
    for line in &listing.lines {
        let Some(header) = included(line.text).filter(|_| line.code.contains('#')) else {
            continue;
        };
        if header.starts_with("cub/") && error.missing_header().is_some() && !has_nvidias_headers {
            entry.title = format!("<{header}> cannot be used");
            entry.line = Some(line);
            entry.notes.clear();
            entry.helps.push(help::SET_UP.into());
            return;
        }
    }
}

impl From<Warning> for Entry<'_> {
    fn from(Warning { title, notes }: Warning) -> Self {
        Self { title, notes, ..Self::default() }
    }
}

impl<'a> Entry<'a> {
    fn new(message: &'a Message, listing: &'a Listing) -> Self {
        let mut entry = Self {
            is_error: message.is_error,
            title: message.text.clone(),
            subject: message.missing_from_std().or(message.subject()).map(Into::into),
            notes: message.notes.iter().take(MOST_NOTES).cloned().collect(),
            ..Self::default()
        };
        let Some(place) = &message.place else { return entry };
        if place.path.ends_with(INSTANCES) {
            entry.notes.push("this is in a name that was given to `instance`".into());
            return entry;
        }
        let file_name = listing.name_of(&place.path);
        let origin = format!("{}:{}", file_name.unwrap_or(&place.path), place.line);
        let mut index = listing.find(place);
        if file_name.is_none() {
            index = message.uses.iter().find_map(|place| listing.find(place));
            if index.is_some() {
                entry.notes.push(format!("this line uses a template, which fails at {origin}"));
            }
        }
        entry.line = index.map(|index| &listing.lines[index]);
        entry.origin = Some(origin);
        entry
    }

    fn span(&self, line: &Line) -> Range<usize> {
        if let Some(word) = self.subject.as_deref().filter(|word| is_name(word))
            && let Some(at) = find_word(&line.code, word)
        {
            return at..at + word.len();
        }
        let start = line.code.len() - line.code.trim_start().len();
        // The name in an `#include "a.h"` is hidden like any literal.
        let shown = if included(line.text).is_some() { line.text } else { &line.code };
        start..shown.trim_end().len().max(start)
    }

    pub fn diagnostic(&self) -> Diagnostic {
        let line = self.line.filter(|line| line.file == 0);
        Diagnostic {
            severity: if self.is_error { Severity::Error } else { Severity::Warning },
            line: line.map(|line| line.number as u32),
            column: line.map(|line| self.span(line).start as u32 + 1),
            message: self.title.clone(),
            text: self.render(),
        }
    }

    fn render(&self) -> String {
        let level = if self.is_error { Level::ERROR } else { Level::WARNING };
        let mut group = Group::with_title(level.primary_title(&self.title));
        if let Some(line) = self.line {
            let snippet = Snippet::source(line.text).path(line.file_name).line_start(line.number);
            group =
                group.element(snippet.annotation(AnnotationKind::Primary.span(self.span(line))));
        } else if let Some(origin) = &self.origin {
            group = group.element(Origin::path(origin.clone()));
        }
        for note in &self.notes {
            group = group.element(Level::NOTE.message(note));
        }
        for (index, help) in self.helps.iter().enumerate() {
            if !self.helps[..index].contains(help) {
                group = group.element(Level::HELP.message(help));
            }
        }
        Renderer::plain().render(&[group])
    }
}

pub fn render(entries: &[Entry]) -> String {
    let texts: Vec<String> = entries.iter().map(Entry::render).collect();
    texts.join("\n\n")
}
