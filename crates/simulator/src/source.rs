//! Finds the text behind a file and line of the PTX, through headers and `#line` directives.

use std::sync::Arc;

use first_kernel_compilation::File;
use first_kernel_cuda_source::kernels::{self, Kernel};
use first_kernel_cuda_source::lexer::{code_only, tokens};
use first_kernel_cuda_source::listing::{Line, Listing};
use first_kernel_types::{Declaration, Signatures, signatures_in};

use crate::names;
use crate::ptx::attached::{MADE_BY_RUSTC, attached_to};

/// Where an instruction came from. `line` is 0 in NVIDIA's library code and without line information.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Place {
    pub file: u32,
    pub line: u32,
    pub ptx_line: u32,
    /// It is NVIDIA's code, and `line` is the reader's call to that.
    pub is_library: bool,
}

/// Lines that the compiler numbers on from `first_line`, under one name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Passage {
    pub file: String,
    pub first_line: u32,
    pub text: Arc<str>,
}

#[derive(Default)]
pub struct Sources {
    /// The PTX's numbers and names.
    files: Vec<(u32, String)>,
    /// The first belongs to the main file.
    passages: Vec<Passage>,
    /// Whether rustc made the PTX.
    pub is_rust: bool,
    /// What the compiler said of the kernels, if it was one of ours.
    signatures: Signatures,
    /// What a C++ source says of them.
    written: Vec<Kernel>,
}

impl Passage {
    pub fn line(&self, number: u32) -> Option<&str> {
        self.text.lines().nth(number.checked_sub(self.first_line)? as usize)
    }
}

impl Sources {
    pub fn new(ptx: &str, files: &[(u32, &str)]) -> Self {
        let attached = attached_to(ptx);
        let texts = Vec::from_iter(attached.iter().map(|(name, text)| File {
            name,
            path: name.clone(),
            text,
        }));
        let listing = Listing::of(&texts);
        let is_rust = ptx.starts_with(MADE_BY_RUSTC);
        let follows = |a: &Line, b: &Line| {
            (a.file, a.file_name, a.number + 1) == (b.file, b.file_name, b.number)
        };
        let passage = |lines: &[Line]| Passage {
            file: lines[0].file_name.into(),
            first_line: lines[0].number as u32,
            text: Vec::from_iter(lines.iter().map(|line| line.text)).join("\n").into(),
        };
        Self {
            files: files.iter().map(|&(number, name)| (number, name.into())).collect(),
            passages: listing.lines.chunk_by(follows).map(passage).collect(),
            is_rust,
            signatures: signatures_in(ptx),
            written: if is_rust { Vec::new() } else { kernels::kernels(&listing) },
        }
    }

    /// A kernel's parameters, with the compiler's types and the source's spelling.
    pub fn parameters(&self, symbol: &str) -> Option<Vec<Declaration>> {
        let name = names::short_name(symbol);
        let namesakes = self.written.iter().filter(|kernel| kernel.name == name);
        let mut overloads = namesakes.map(|kernel| {
            Vec::from_iter(kernel.parameters.iter().map(|text| kernels::declaration(text)))
        });
        let Some(mut compiled) = self.signatures.get(symbol).cloned() else {
            return overloads.next();
        };

        let names = |all: &[Declaration]| Vec::from_iter(all.iter().map(|one| one.name.clone()));
        let fitting =
            Vec::from_iter(overloads.filter(|written| names(written) == names(&compiled)));
        if let [written] = &fitting[..] {
            for (parameter, written) in compiled.iter_mut().zip(written) {
                parameter.text = written.text.clone();
            }
        }
        Some(compiled)
    }

    pub fn name(&self, file: u32) -> Option<&str> {
        self.files.iter().find(|(number, _)| *number == file).map(|(_, name)| name.as_str())
    }

    /// Whether a file is NVIDIA's, or one of our stand-ins for the C library's.
    pub fn is_library(&self, file: u32) -> bool {
        let Some(name) = self.name(file) else { return true };
        // A reader's project may have a folder of that name too.
        let is_attached = || self.passages.iter().any(|one| plain(&one.file) == plain(name));
        let is_a_toolkits = name.contains("/include/") && !is_attached();
        !self.is_rust && (name.contains("__nv_") || name.starts_with("/include/") || is_a_toolkits)
    }

    pub fn passage(&self, file: u32, line: u32) -> Option<&Passage> {
        let has_name = |file: &str, name: &str| plain(file) == plain(name);
        let mut name = self.name(file).unwrap_or_default();
        // PTX that ships ready made may be given any name.
        let is_unknown = !self.passages.iter().any(|passage| has_name(&passage.file, name));
        if is_unknown
            && self.files.iter().all(|other| other.0 == file || self.could_not_be_main(other.0))
        {
            name = &self.passages.first()?.file;
        }
        let holds =
            |passage: &&Passage| has_name(&passage.file, name) && passage.line(line).is_some();
        self.passages.iter().rfind(holds)
    }

    fn could_not_be_main(&self, file: u32) -> bool {
        let name = plain(self.name(file).unwrap_or_default());
        self.is_library(file)
            || self.passages.iter().skip(1).any(|passage| plain(&passage.file) == name)
    }

    /// The text of a line, without a comment at its end.
    pub fn text(&self, file: u32, line: u32) -> Option<&str> {
        self.passage(file, line)?.line(line)?.split("//").next()
    }

    /// Whether threads whose last branch was at `branch` left by going round `barrier`, and not by
    /// a `return`. The two compile alike, so only the source can tell.
    pub fn leads_round(&self, branch: Place, barrier: Place) -> bool {
        let text = |line| code_only(self.text(branch.file, line).unwrap_or_default());
        let has_word =
            |line, wanted: &[&str]| tokens(&text(line)).iter().any(|word| wanted.contains(word));
        let (mut last, mut depth) = (branch.line, 0);
        while self.text(branch.file, last).is_some() {
            depth +=
                text(last).matches('{').count() as i64 - text(last).matches('}').count() as i64;
            if depth <= 0 && text(last).trim_end().ends_with([';', '}']) {
                break;
            }
            last += 1;
        }
        if branch.file == barrier.file {
            last = last.max(barrier.line);
        }
        let returns = (branch.line..=last).any(|line| has_word(line, &["return", "exit"]));
        has_word(branch.line, &["if", "for", "while"]) && !returns && !barrier.is_library
    }

    /// Whether the source declares this `__constant__` variable with no initial value. PTX shows
    /// none for `= {0}` either.
    pub fn lacks_a_value(&self, symbol: &str) -> bool {
        let name = names::short_name(symbol);
        let declares = |statement: &str| {
            let words = tokens(statement.split_once("__constant__").unwrap_or_default().1);
            words.contains(&name.as_str()) && !words.contains(&"=") && !words.contains(&"{")
        };
        self.passages.iter().any(|passage| code_only(&passage.text).split(';').any(declares))
    }

    /// Why a kernel that the source defines can be missing from its PTX.
    pub fn why_left_out(&self, name: &str) -> Option<String> {
        if self.is_rust {
            let defines = |passage: &Passage| {
                tokens(&passage.text).windows(3).any(|words| words == ["fn", name, "("])
            };
            return self
                .passages
                .iter()
                .any(defines)
                .then(|| "it is in the source\nhelp: mark it `#[kernel]`".into());
        }
        let kernel = self.written.iter().find(|kernel| kernel.name == name)?;
        if kernel.template.is_some() {
            return Some(
                "it is a template, and nothing names an instance of it\n\
                 help: name one with `Compiler::instance`, or call it from an `extern \"C\" __global__` function \
                 after making it `__device__`"
                    .into(),
            );
        }
        let condition = kernel.condition.as_ref()?;
        let help = if condition.tests_the_architecture() {
            "`compile` makes code for compute capability 7.5 at most, where `__CUDA_ARCH__` is 750"
        } else {
            "define what that line asks for, above it"
        };
        Some(format!("it is in the source, but `{}` removed it\nhelp: {help}", condition.code))
    }
}

/// A path's last part, with only the characters that survive in PTX.
fn plain(path: &str) -> String {
    let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
    name.chars().filter(|c| c.is_ascii_alphanumeric() || *c == '.').collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::attach_source;

    #[test]
    fn lines_are_found_through_headers_and_directives() {
        let ptx =
            attach_source("", "my größe.cu", "one\n#line 40 \"other.cu\"\nforty\n#line 7\nseven");
        let ptx = attach_source(&ptx, "lib/sum.cuh", "first // words\nsecond");
        let files =
            [(1, "/kernels/my_gr__e.cu"), (2, "other.cu"), (3, "/kernels/sum.cuh"), (4, "lost.h")];
        let sources = Sources::new(&ptx, &files);
        let found = [(1, 1), (2, 40), (2, 7), (3, 1), (3, 2), (1, 3), (4, 1)]
            .map(|(file, line)| sources.text(file, line));
        assert_eq!(
            found,
            [Some("one"), Some("forty"), Some("seven"), Some("first "), Some("second"), None, None]
        );
    }
}
