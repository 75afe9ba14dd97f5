//! Finds the text behind a file and line of the PTX, through headers and `#line` directives.

use std::sync::Arc;

use crate::declaration::{Declaration, rust};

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
    /// Every attached file, one after another.
    pub code: String,
    /// Whether rustc made the PTX.
    pub is_rust: bool,
    /// Each with its kernel's name.
    rust_parameters: Vec<(String, Declaration)>,
}

impl Passage {
    pub fn line(&self, number: u32) -> Option<&str> {
        self.text.lines().nth(number.checked_sub(self.first_line)? as usize)
    }
}

impl Sources {
    pub fn new(ptx: &str, files: &[(u32, &str)]) -> Self {
        let files = files.iter().map(|&(number, name)| (number, name.into())).collect();
        let mut sources = Self { files, ..Self::default() };
        sources.is_rust = ptx.starts_with(crate::ptx::attached::MADE_BY_RUSTC);
        if sources.is_rust {
            sources.rust_parameters = rust::declared_in(ptx);
        }
        for (name, text) in crate::ptx::attached::attached_to(ptx) {
            sources.add(name, &text);
        }
        sources
    }

    fn add(&mut self, mut file: String, text: &str) {
        self.code += text;
        let (mut start, mut end, mut first_line) = (0, 0, 1);
        for line in text.split_inclusive('\n') {
            end += line.len();
            let Some((number, name)) = line_directive(line) else { continue };
            let text = text[start..end - line.len()].into();
            self.passages.push(Passage { file: file.clone(), first_line, text });
            (start, first_line) = (end, number);
            file = name.map_or(file, Into::into);
        }
        self.passages.push(Passage { file, first_line, text: text[start..].into() });
    }

    /// A kernel's parameters, as its source declares them.
    pub fn parameters(&self, kernel: &str) -> Option<Vec<Declaration>> {
        if !self.is_rust {
            return Declaration::of_kernel(&self.code, kernel);
        }
        let own = self.rust_parameters.iter().filter(|(owner, _)| owner == kernel);
        Some(own.map(|(_, declaration)| declaration.clone()).collect())
    }

    pub fn name(&self, file: u32) -> Option<&str> {
        self.files.iter().find(|(number, _)| *number == file).map(|(_, name)| name.as_str())
    }

    /// Whether a file is NVIDIA's, or one of our stand-ins for the C library's.
    pub fn is_library(&self, file: u32) -> bool {
        self.name(file).is_none_or(|name| {
            !self.is_rust && (name.contains("__nv_") || name.contains("/include/"))
        })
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
        let text = |line| self.text(branch.file, line).unwrap_or_default();
        let has_word = |line, wanted: &[&str]| {
            let mut words = text(line).split(|c: char| !c.is_alphanumeric() && c != '_');
            words.any(|word| wanted.contains(&word))
        };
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

    /// Why a kernel that the source defines can be missing from its PTX.
    pub fn why_left_out(&self, kernel: &str) -> Option<String> {
        if self.is_rust {
            let is_defined = self.code.contains(&format!("fn {kernel}("));
            return is_defined.then(|| "it is in the source\nhelp: mark it `#[kernel]`".into());
        }
        Declaration::of_kernel(&self.code, kernel)?;
        let mut conditions = Vec::new();
        let mut head = String::new();
        for line in self.code.lines() {
            let line = line.split("//").next().unwrap_or_default().trim();
            let directive = line.strip_prefix('#').unwrap_or_default().trim_start();
            if directive.starts_with("if") {
                conditions.push(line);
            } else if directive.starts_with("endif") {
                conditions.pop();
            }
            for part in line.split_inclusive([';', '{', '}']) {
                head.extend([part, " "]);
                if Declaration::of_kernel(&head, kernel).is_some() {
                    return explain_absence(&head, &conditions);
                }
                if part.ends_with([';', '{', '}']) {
                    head.clear();
                }
            }
        }
        None
    }
}

fn explain_absence(head: &str, conditions: &[&str]) -> Option<String> {
    if head.contains("template") {
        return Some(
            "it is a template, and nothing names an instance of it\n\
             help: name one with `Compiler::instance`, or call it from an `extern \"C\" __global__` function \
             after making it `__device__`"
                .into(),
        );
    }
    let on_card = conditions.iter().find(|condition| condition.contains("__CUDA_ARCH__"));
    let condition = on_card.or(conditions.last())?;
    let help = if on_card.is_some() {
        "`compile` makes code for compute capability 7.5 at most, where `__CUDA_ARCH__` is 750"
    } else {
        "define what that line asks for, above it"
    };
    Some(format!("it is in the source, but `{condition}` removed it\nhelp: {help}"))
}

/// `#line 7 "name"` or `# 7 "name"`. The name may be left out.
fn line_directive(line: &str) -> Option<(u32, Option<&str>)> {
    let rest = line.trim_start().strip_prefix('#')?.trim_start();
    let number = rest.strip_prefix("line").unwrap_or(rest).split_whitespace().next()?;
    Some((number.parse().ok()?, rest.split('"').nth(1)))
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
