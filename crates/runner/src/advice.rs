//! What to say about a launch line that is missing or wrong.

use super::description::Line;
use super::example;
use super::report::Refusal;
use super::signature::{self, Signature};

const MOST_EXAMPLES: usize = 5;
const QUOTED_CHARACTERS: usize = 200;

pub struct Adviser<'a> {
    pub file: &'a str,
    pub source: &'a str,
    pub has_template: bool,
    pub signatures: &'a [Signature<'a>],
}

impl Adviser<'_> {
    pub fn no_launch(&self) -> Refusal {
        let help = self.help(self.signatures.iter().collect(), "add");
        Refusal::cannot_tell(format!("{} has no `// launch:` line{help}", self.file))
    }

    /// Adds the line itself, and a right one for its kernel, to what is wrong with it.
    pub fn about(&self, line: &Line, refusal: Refusal) -> Refusal {
        let mut meant = signature::named(self.signatures, line.kernel());
        if meant.is_empty() {
            meant = self.signatures.iter().collect();
        }
        let written = self.source.lines().nth(line.number - 1).unwrap_or_default().trim();
        let mut quoted: String = written.chars().take(QUOTED_CHARACTERS).collect();
        if quoted.len() < written.len() {
            quoted.push('…');
        }
        let (file, number, help) = (self.file, line.number, self.help(meant, "write"));
        let message =
            format!("{}\n  --> {file}:{number}\n{number:>4} | {quoted}{help}", refusal.message);
        Refusal { message, line: Some(number), ..refusal }
    }

    /// Adds right lines to the compiler's error about a template's instance.
    pub fn about_instances(&self, refusal: Refusal) -> Refusal {
        let help = self.help(self.signatures.iter().collect(), "write");
        let message = format!(
            "{}\nnote: the rest compiles, so check each name and template argument before a `<<<`{help}",
            refusal.message.trim_end()
        );
        Refusal { message, ..refusal }
    }

    fn help(&self, meant: Vec<&Signature>, verb: &str) -> String {
        if meant.is_empty() {
            return if self.has_template {
                "\nhelp: a template has no code until a launch line gives its arguments, as in \
                 `// launch: name<float, 3><<<2, 32>>>(…)`"
            } else if self.file.ends_with(".rs") {
                "\nhelp: the compiler found no kernel; a kernel is marked `#[kernel]`"
            } else {
                "\nhelp: the compiler found no kernel; a kernel is marked `__global__`"
            }
            .into();
        }
        let mut examples = String::new();
        for signature in meant.into_iter().take(MOST_EXAMPLES) {
            if let Some(line) = example::line(signature, self.source) {
                examples += &format!("\n    {line}");
            }
        }
        if examples.is_empty() {
            return "\nhelp: a launch line passes only numbers, plain structs and buffers of them, \
                    so launch this kernel from a Rust program"
                .into();
        }
        format!("\nhelp: {verb} a line like this, with sizes that suit your kernel:{examples}")
    }
}
