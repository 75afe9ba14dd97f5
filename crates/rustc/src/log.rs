//! rustc's messages, from `--error-format=json`.

use std::path::Path;

use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel, DiagnosticSpan};

const CANNOT_INDEX: &str = "E0608";
const MODULE_NOT_FOUND: &str = "E0583";

pub struct Log {
    diagnostics: Vec<Diagnostic>,
    /// What LLVM or a linker wrote past rustc.
    other_lines: String,
}

impl Log {
    pub fn read(stderr: &[u8]) -> Self {
        let mut log = Self { diagnostics: Vec::new(), other_lines: String::new() };
        for line in String::from_utf8_lossy(stderr).lines() {
            match serde_json::from_str(line) {
                Ok(diagnostic) => log.diagnostics.push(diagnostic),
                Err(_) => log.other_lines.extend([line, "\n"]),
            }
        }
        log
    }

    /// As rustc would have printed it.
    pub fn text(&self) -> String {
        let rendered = self.diagnostics.iter().filter_map(|one| one.rendered.as_deref());
        String::from_iter(rendered.chain([self.other_lines.as_str()])).trim_end().into()
    }

    /// Whether an error lies in this file.
    pub fn points_into(&self, file: &Path) -> bool {
        self.errors().flat_map(places).any(|span| Path::new(&span.file_name) == file)
    }

    /// What rustc cannot know about the errors in a kernel.
    pub(crate) fn help(&self, source: &str) -> Option<&'static str> {
        if !source.contains("first_kernel_device") {
            return Some("a kernel's file begins with `use first_kernel_device::*;`");
        }
        // LLVM gives its error no code.
        if self.text().contains("unsupported library call") {
            return Some(
                "a likely cause is a cast between a float and a `u128` or `i128`: go through 64 bits",
            );
        }
        self.errors().find_map(help_for)
    }

    fn errors(&self) -> impl Iterator<Item = &Diagnostic> {
        self.diagnostics.iter().filter(|one| one.level == DiagnosticLevel::Error)
    }
}

fn help_for(error: &Diagnostic) -> Option<&'static str> {
    let code = error.code.as_ref().map(|code| code.code.as_str());
    let quoted = error.message.split('`').nth(1).unwrap_or_default();
    Some(match (code, places(error).find_map(underlined).as_deref()) {
        (Some(CANNOT_INDEX), _) if quoted.starts_with("*mut [") => {
            "a `shared!` array and a `*mut [T]` are pointers, so write `(*name)[i]`"
        }
        (Some(CANNOT_INDEX), _) if quoted.starts_with("first_kernel_device::Output") => {
            "an output gives each thread its own element: `if let Some(element) = out.mine() { … }`"
        }
        (Some(MODULE_NOT_FOUND), _) => {
            "a kernel's modules lie beside it, and in no folder: `mod ball;` is the file ball.rs"
        }
        (_, Some("print" | "println")) => "a kernel prints with `print_line!`",
        (_, Some("std" | "Vec" | "vec" | "String" | "Box")) => {
            "a kernel has `core`, but no `std` and no heap: use arrays, and let the host allocate"
        }
        _ => return None,
    })
}

fn places(error: &Diagnostic) -> impl Iterator<Item = &DiagnosticSpan> {
    error.spans.iter().filter(|span| span.is_primary)
}

/// The first word of the span.
fn underlined(span: &DiagnosticSpan) -> Option<String> {
    let line = span.text.first()?;
    let rest = line.text.chars().skip(line.highlight_start.saturating_sub(1));
    Some(rest.take_while(|c| c.is_alphanumeric() || *c == '_').collect())
}
