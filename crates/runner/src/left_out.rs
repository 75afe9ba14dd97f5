//! Warnings about the parts of a file that a run passes over.

use first_kernel_compilation::Diagnostic;
use first_kernel_cuda_source::lexer::{directive, tokens};
use first_kernel_cuda_source::listing::{Line, Listing};

pub fn has_main(listing: &Listing) -> bool {
    let starts_main =
        |words: &[&str]| matches!(words, ["int" | "void" | "auto" | "fn", "main", "("]);
    listing.lines.iter().any(|line| tokens(&line.code).windows(3).any(starts_main))
}

/// Comments that would be launch lines with a colon.
pub fn launch_comments(listing: &Listing) -> Vec<Diagnostic> {
    let lacks_its_colon = |line: &&Line| {
        let Some(comment) = line.text.trim_start().strip_prefix("//") else { return false };
        let Some((head, _)) = comment.split_once("<<<") else { return false };
        let words = tokens(head.trim_start_matches(['/', '!']));
        // In "launch with k<<<1, 4>>>()" a second word stands before the kernel's name.
        let is_prose = words.get(2).is_some_and(|word| word.starts_with(char::is_alphanumeric));
        matches!(words[..], [first, second, ..] if first.eq_ignore_ascii_case("launch") && second != ":")
            && !is_prose
    };
    let lines = listing.lines.iter().filter(|line| line.file == 0).filter(lacks_its_colon);
    let help = "write `// launch:`, with a colon";
    lines.map(|line| warning(line, "this launch is skipped".into(), help)).collect()
}

/// The first test of `__CUDA_ARCH__` against a newer card than the one that `ptx` is for.
pub fn newer_architecture(listing: &Listing, ptx: &str) -> Option<Diagnostic> {
    let target = ptx.lines().find_map(|line| line.strip_prefix(".target sm_"))?;
    let target: u32 = target.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()?;
    let line = listing.lines.iter().find(|line| {
        let condition = directive(&line.code, "if").or(directive(&line.code, "elif"));
        let words = tokens(condition.unwrap_or_default());
        let is_newer = |word: &&str| word.parse().is_ok_and(|number: u32| number > 10 * target);
        words.contains(&"__CUDA_ARCH__") && words.iter().any(is_newer)
    })?;
    let message =
        format!("`__CUDA_ARCH__` is {target}0 here, so code for a newer card is left out");
    Some(warning(line, message, "to check that code, change the condition for one run"))
}

fn warning(line: &Line, message: String, help: &str) -> Diagnostic {
    let text =
        format!("warning: {message}\n --> {}:{}\n  = help: {help}", line.file_name, line.number);
    let line = (line.file == 0).then_some(line.number as u32);
    Diagnostic { line, column: line.and(Some(1)), message, text, ..Diagnostic::default() }
}
