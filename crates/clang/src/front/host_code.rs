//! Leaves out a pasted program's `main`, and whatever else of its host code does not compile.
//! Spaces take an item's place, so every line keeps its number.

use std::collections::BTreeSet;

use super::log::Message;
use first_kernel_cuda_source::items::Item;
use first_kernel_cuda_source::lexer::tokens;
use first_kernel_cuda_source::listing::Listing;
use first_kernel_cuda_source::stand_ins;

const DEVICE_WORDS: [&str; 7] = [
    "__global__",
    "__device__",
    "__constant__",
    "__shared__",
    "__managed__",
    "threadIdx",
    "__syncthreads",
];
const MOST_NAMES: usize = 4;

pub struct HostCode<'a> {
    listing: &'a Listing<'a>,
    items: &'a [Item<'a>],
    /// [`DEVICE_WORDS`], and the source's macros that hold one.
    device_words: Vec<&'a str>,
    /// Only with a `main` or a launch is the source taken to have host code.
    is_whole_program: bool,
    left_out: BTreeSet<usize>,
    /// The lines that include a header which was not found.
    lost_includes: BTreeSet<usize>,
}

impl<'a> HostCode<'a> {
    pub fn new(listing: &'a Listing<'a>, items: &'a [Item<'a>]) -> Self {
        let has = |text: &str| listing.lines.iter().any(|line| line.code.contains(text));
        let is_main = |item: &Item| item.function_name() == Some("main");
        let mut host_code = Self {
            listing,
            items,
            device_words: device_words(listing),
            is_whole_program: has("__global__") && (items.iter().any(is_main) || has("<<<")),
            left_out: BTreeSet::new(),
            lost_includes: BTreeSet::new(),
        };
        // These never compile, so leaving them out at once saves a run.
        for (index, item) in items.iter().enumerate() {
            let launches =
                item.tokens.windows(3).any(|three| three.iter().all(|one| one.text == "<"));
            if host_code.is_whole_program && (is_main(item) || launches && host_code.is_hosts(item))
            {
                host_code.left_out.insert(index);
            }
        }
        host_code
    }

    /// Leaves out the host's items that hold this error. Returns whether there were any.
    pub fn learn(&mut self, error: &Message) -> bool {
        let line = error.places.first().and_then(|(place, _)| self.listing.find(place));
        let Some(line) = line.filter(|_| self.is_whole_program) else { return false };
        if let Some(header) = error.missing_header() {
            return !stand_ins::is_nvidias(header) && self.lost_includes.insert(line);
        }
        for (index, item) in self.items.iter().enumerate() {
            let holds_it = (item.first().line..=item.last().line).contains(&line);
            // A type's methods come before it. Without any other member, it would be another type.
            let is_whole = item.owner.is_none() || item.function_name().is_some();
            if holds_it && is_whole && self.is_hosts(item) && !self.is_a_type_of_the_devices(item) {
                return self.left_out.insert(index);
            }
        }
        false
    }

    fn is_hosts(&self, item: &Item) -> bool {
        !item.tokens.iter().any(|token| self.device_words.contains(&token.text))
    }

    /// A slip in such a type is the reader's to see.
    fn is_a_type_of_the_devices(&self, item: &Item) -> bool {
        let mentions =
            |other: &Item| other.tokens.iter().any(|token| Some(token.text) == item.name());
        item.is_type() && self.items.iter().any(|other| mentions(other) && !self.is_hosts(other))
    }

    /// The text of each file, as clang is to see it.
    pub fn remaining_texts(&self) -> Vec<String> {
        let lines = &self.listing.lines;
        let mut texts: Vec<String> = lines.iter().map(|line| line.text.to_owned()).collect();
        for item in self.left_out.iter().map(|&index| &self.items[index]) {
            let (first, last) = (item.first(), item.last());
            for index in (first.line..=last.line).filter(|&index| !lines[index].is_directive) {
                let text = &mut texts[index];
                let start = if index == first.line { first.column } else { 0 };
                let end =
                    if index == last.line { last.column + last.text.len() } else { text.len() };
                text.replace_range(start..end, &" ".repeat(end - start));
            }
        }
        for &index in &self.lost_includes {
            // What follows may open a comment.
            texts[index] = texts[index].replacen("include", "pragma ", 1);
        }
        let mut files: Vec<Vec<String>> = Vec::new();
        for (line, text) in lines.iter().zip(texts) {
            files.resize(line.file + 1, Vec::new());
            files[line.file].push(text);
        }
        files.iter().map(|lines| lines.join("\n")).collect()
    }

    /// Says what was left out, if anything was.
    pub fn warning(&self) -> Option<String> {
        let mut names = Vec::new();
        let items = self.left_out.iter().rev().map(|&index| &self.items[index]);
        for item in items.filter(|item| item.owner.is_none()) {
            let name = format!("`{}`", item.name().unwrap_or(item.first().text));
            if !names.contains(&name) {
                names.push(name);
            }
        }
        let list = names[..names.len().min(MOST_NAMES)].join(", ");
        let mut warning = format!("host code is left out, and will not run: {list}");
        if names.len() > MOST_NAMES {
            warning += &format!(" and {} more", names.len() - MOST_NAMES);
        }
        (!names.is_empty()).then_some(warning)
    }
}

fn device_words<'a>(listing: &'a Listing) -> Vec<&'a str> {
    let mut known = DEVICE_WORDS.to_vec();
    let mut defining = None;
    for line in listing.lines.iter().filter(|line| line.is_directive) {
        let words = tokens(&line.code);
        if let ["#", directive, rest @ ..] = &words[..] {
            defining = rest.first().copied().filter(|_| *directive == "define");
        }
        if words.iter().any(|word| known.contains(word)) {
            known.extend(defining.take());
        }
    }
    known
}
