//! Leaves out a pasted program's `main`, and whatever else only its host runs.
//!
//! An item goes only once the compiler has refused it, and comes back if the rest turns out to need
//! it. Spaces take its place, so every line keeps its number.

use crate::items::{Item, Token};
use crate::lexer::{directive, included, is_name, tokens};
use crate::listing::{Listing, Place};
use crate::{habits, stand_ins};

const DEVICE_MARKS: [&str; 5] =
    ["__global__", "__device__", "__constant__", "__shared__", "__managed__"];
/// With any other word of this shape, such as `__gloabl__`, an item is not taken for the host's.
const HOST_MARKS: [&str; 7] = [
    "__host__",
    "__restrict__",
    "__inline__",
    "__forceinline__",
    "__noinline__",
    "__attribute__",
    "__align__",
];
const MOST_NAMES: usize = 4;

/// One of a compiler's errors.
pub struct Complaint<'a> {
    pub place: Option<&'a Place>,
    pub cause: Cause,
    /// The name of something that the code uses and the compiler has not seen.
    pub missed_name: Option<&'a str>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Cause {
    MissingHeader,
    /// The compiler takes no function without `__device__` or `__global__`.
    HostFunction,
    HostVariable,
    /// The code is wrong for any compiler: its syntax, or a failed `static_assert`.
    Mistake,
    Other,
}

/// Says what was left out.
pub struct Warning {
    pub title: String,
    pub notes: Vec<String>,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Kept,
    LeftOut,
    Needed,
}

pub struct HostCode<'a> {
    listing: &'a Listing<'a>,
    items: &'a [Item<'a>],
    /// One for each item.
    states: Vec<State>,
    /// The line of each `#include` that the compiler could not open.
    includes: Vec<(usize, State)>,
    /// [`DEVICE_MARKS`], and the source's macros that hold one.
    device_marks: Vec<&'a str>,
    has_kernel: bool,
    /// With a `main` or a launch, the source was written for nvcc, and what the compiler cannot name is
    /// likelier to be the host's than a slip.
    is_whole_program: bool,
}

impl<'a> HostCode<'a> {
    pub fn new(listing: &'a Listing<'a>, items: &'a [Item<'a>]) -> Self {
        let has = |text: &str| listing.lines.iter().any(|line| line.code.contains(text));
        let has_main = items.iter().any(|item| item.function_name() == Some("main"));
        Self {
            listing,
            items,
            states: vec![State::Kept; items.len()],
            includes: Vec::new(),
            device_marks: device_marks(listing),
            has_kernel: has("__global__"),
            is_whole_program: has_main || has("<<<"),
        }
    }

    /// Leaves out `main` and each function that launches a kernel. They never compile.
    pub fn leave_out_launchers(&mut self) {
        for (index, item) in self.items.iter().enumerate() {
            let launches =
                item.tokens.windows(3).any(|three| three.iter().all(|one| one.text == "<"));
            let is_launcher = item.function_name().is_some_and(|name| launches || name == "main");
            if self.has_kernel && is_launcher && self.can_go(item) {
                self.states[index] = State::LeftOut;
            }
        }
    }

    /// Acts on a failed compilation. Returns whether another is worth trying.
    pub fn learn(&mut self, errors: &[Complaint]) -> bool {
        self.has_kernel && !errors.is_empty() && (self.leave_out(errors) || self.bring_back(errors))
    }

    fn leave_out(&mut self, errors: &[Complaint]) -> bool {
        let mut refused = Vec::new();
        for error in errors {
            let Some(line) = error.place.and_then(|place| self.listing.find(place)) else {
                continue;
            };
            if error.cause == Cause::MissingHeader {
                return self.leave_out_include(line);
            }
            refused.extend(self.host_items_at(line, error.cause));
        }
        for &index in &refused {
            self.states[index] = State::LeftOut;
        }
        !refused.is_empty()
    }

    /// A member goes in preference to its whole type.
    fn host_items_at(&self, line: usize, cause: Cause) -> Vec<usize> {
        let mut found = Vec::new();
        let mut member_is_at_fault = false;
        for (index, item) in self.items.iter().enumerate() {
            if line < item.first().line || line > item.last().line {
                continue;
            }
            let is_host = self.blames_the_host(cause, item) && self.can_go(item);
            let is_spared = item.owner.is_none() && member_is_at_fault;
            if is_host && !is_spared && self.states[index] == State::Kept {
                found.push(index);
            }
            member_is_at_fault |= is_host && item.owner.is_some();
        }
        found
    }

    fn blames_the_host(&self, cause: Cause, item: &Item) -> bool {
        let is_function = item.function_name().is_some();
        // Without its specialisation, a template would quietly mean something else.
        let is_specialisation = item.is_type() && item.heading().contains(&"<");
        match cause {
            // No kernel can call a function that lacks a mark, whatever else is wrong with it.
            _ if is_function && item.last().text == "}" => true,
            Cause::HostFunction => is_function || item.is_type(),
            Cause::HostVariable => !item.is_type(),
            Cause::Other => self.is_whole_program && !is_specialisation,
            Cause::Mistake | Cause::MissingHeader => false,
        }
    }

    fn can_go(&self, item: &Item) -> bool {
        if item.function_name() == Some("main") {
            return true;
        }
        let heading = item.heading();
        let is_misspelt = heading
            .iter()
            .any(|word| word.starts_with('_') && word.ends_with('_') && !HOST_MARKS.contains(word));
        let is_rust = !habits::in_line(&heading.join(" "), &[]).is_empty();
        let is_part_of_its_type = item.owner.is_some() && !is_plain_method(item);
        !is_misspelt && !is_rust && !is_part_of_its_type && !self.is_for_the_device(item)
    }

    fn is_for_the_device(&self, item: &Item) -> bool {
        let is_marked = |word: &&str| self.device_marks.contains(word);
        if item.heading().iter().any(is_marked) {
            return true;
        }
        let has_marked_member =
            item.is_type() && item.tokens.iter().any(|token| is_marked(&token.text));
        // A kernel that has lost its `__global__`. Hosts have variables called `blockDim`.
        let is_unmarked_kernel =
            item.tokens.iter().any(|token| ["threadIdx", "__syncthreads"].contains(&token.text));
        has_marked_member || is_unmarked_kernel || self.has_device_overload(item)
    }

    /// If so, a call that was meant for this one would quietly go to the other.
    fn has_device_overload(&self, item: &Item) -> bool {
        let Some(name) = item.function_name().filter(|name| *name != "operator") else {
            return false;
        };
        self.items.iter().any(|other| {
            other.owner == item.owner
                && other.function_name() == Some(name)
                && other.heading().contains(&"__device__")
                && !other.heading().contains(&"__host__")
                && commas(other) == commas(item)
        })
    }

    /// A header may also set macros, so it stays if a later `#if` could test one.
    fn leave_out_include(&mut self, line: usize) -> bool {
        let header = included(self.listing.lines[line].text).unwrap_or_default();
        let is_tested = self.listing.lines[line..].iter().any(|line| {
            directive(&line.code, "if").is_some() && !tests_only_the_system(&line.code)
        });
        let is_new = self.includes.iter().all(|(earlier, _)| *earlier != line);
        let can_go =
            is_new && self.is_whole_program && !is_tested && !stand_ins::is_nvidias(header);
        if can_go {
            self.includes.push((line, State::LeftOut));
        }
        can_go
    }

    /// The errors that remain are in device code. Those that we caused must not be reported.
    fn bring_back(&mut self, errors: &[Complaint]) -> bool {
        let missed = Vec::from_iter(errors.iter().filter_map(|error| error.missed_name));
        let mut has_changed = false;
        for (item, state) in self.items.iter().zip(&mut self.states) {
            let is_missed = declared_names(item).iter().any(|name| missed.contains(name));
            if *state == State::LeftOut && is_missed {
                *state = State::Needed;
                has_changed = true;
            }
        }
        let is_ours = |name: &&str| self.items.iter().any(|item| item.name() == Some(name));
        if has_changed || missed.iter().all(is_ours) {
            return has_changed;
        }
        for (_, state) in &mut self.includes {
            has_changed |= *state == State::LeftOut;
            *state = State::Needed;
        }
        has_changed
    }

    fn left_out(&self) -> Vec<&Item<'a>> {
        let mut items = Vec::new();
        for (item, state) in self.items.iter().zip(&self.states) {
            if *state == State::LeftOut {
                items.push(item);
            }
        }
        items
    }

    /// The text of each file, as the compiler is to see it.
    pub fn remaining_texts(&self) -> Vec<String> {
        let lines = &self.listing.lines;
        let mut texts: Vec<String> = lines.iter().map(|line| line.text.to_owned()).collect();
        for item in self.left_out() {
            let (first, last) = (item.first(), item.last());
            for index in first.line..=last.line {
                if !lines[index].is_directive {
                    blank(&mut texts[index], index, first, last);
                }
            }
        }
        for &(index, state) in &self.includes {
            if state == State::LeftOut {
                // What follows may open a comment.
                texts[index] = texts[index].replacen("include", "pragma ", 1);
            }
        }
        let mut files: Vec<Vec<String>> = Vec::new();
        for (line, text) in lines.iter().zip(texts) {
            files.resize(line.file + 1, Vec::new());
            files[line.file].push(text);
        }
        files.iter().map(|lines| lines.join("\n")).collect()
    }

    /// Says what was left out, if anything was.
    pub fn warning(&self) -> Option<Warning> {
        let mut names = Vec::new();
        for item in self.left_out().iter().rev().filter(|item| item.owner.is_none()) {
            let name = format!("`{}`", item.name().unwrap_or(item.first().text));
            if !names.contains(&name) {
                names.push(name);
            }
        }
        if let Some(at) = names.iter().position(|name| name == "`main`") {
            names.swap(0, at);
        }
        let more = names.len().saturating_sub(MOST_NAMES);
        names.truncate(MOST_NAMES);
        let mut title = format!("host code is left out, and will not run: {}", names.join(", "));
        if more > 0 {
            title += &format!(" and {more} more");
        }
        let mut warning = Warning { title, notes: Vec::new() };
        for &(index, _) in &self.includes {
            let header = included(self.listing.lines[index].text)?;
            warning.notes.push(format!("so is `{header}`, which was not found"));
        }
        Some(warning).filter(|_| !names.is_empty())
    }
}

fn device_marks<'a>(listing: &'a Listing) -> Vec<&'a str> {
    let mut marks = DEVICE_MARKS.to_vec();
    let mut defining = None;
    for line in listing.lines.iter().filter(|line| line.is_directive) {
        let words = tokens(&line.code);
        if words.first() == Some(&"#") {
            defining = words.get(2).filter(|_| words[1] == "define").copied();
        }
        if words.iter().any(|word| marks.contains(word)) {
            marks.extend(defining.take());
        }
    }
    marks
}

/// Leaving out any other member would change a type's layout, or how it is made and copied.
fn is_plain_method(item: &Item) -> bool {
    let heading = item.heading();
    let is_assignment = heading.windows(3).any(|words| words == ["operator", "=", "("]);
    let is_virtual = heading.contains(&"virtual") || heading.contains(&"override");
    let name = item.function_name();
    name.is_some() && name != item.owner && !is_assignment && !is_virtual
}

fn commas(item: &Item) -> usize {
    item.heading().iter().filter(|word| **word == ",").count()
}

/// `int a, b;` declares two.
fn declared_names<'a>(item: &Item<'a>) -> Vec<&'a str> {
    let mut names = Vec::from_iter(item.name());
    if item.function_name().is_none() && !item.is_type() {
        for pair in item.tokens.windows(2) {
            if is_name(pair[0].text) && ",;=[".contains(pair[1].text) {
                names.push(pair[0].text);
            }
        }
    }
    names
}

/// As `#ifdef _WIN32` does. Names that start so are the compiler's to define.
fn tests_only_the_system(condition: &str) -> bool {
    let words = tokens(condition);
    words[2..].iter().all(|word| !is_name(word) || word.starts_with('_') || *word == "defined")
}

/// Turns to spaces the part of line `index` that lies from `first` to `last`.
fn blank(text: &mut String, index: usize, first: Token, last: Token) {
    let start = if index == first.line { first.column } else { 0 };
    let end = if index == last.line { last.column + last.text.len() } else { text.len() };
    text.replace_range(start..end, &" ".repeat(end - start));
}
