//! Warns of a kernel that is in the source and not in the PTX, of which NVRTC says nothing.

use crate::ptx;
use crate::report::Entry;
use first_kernel_cuda_source::lexer::{directive, is_name, tokens};
use first_kernel_cuda_source::listing::{Line, Listing};

/// How many lines a kernel's heading may take, from `template` to its name.
const HEADING_LINES: usize = 4;

pub fn kernels<'a>(listing: &'a Listing, ptx: &str) -> Vec<Entry<'a>> {
    let symbols = ptx::kernels(ptx);
    let mut entries = Vec::new();
    // Each `#if` that is open, if it tests the architecture.
    let mut conditions: Vec<Option<&Line>> = Vec::new();
    for (index, line) in listing.lines.iter().enumerate() {
        if directive(&line.code, "if").is_some() {
            conditions.push(line.code.contains("__CUDA_ARCH__").then_some(line));
        } else if directive(&line.code, "endif").is_some() {
            conditions.pop();
        }
        if !line.code.contains("__global__") || directive(&line.code, "").is_some() {
            continue;
        }
        let Some(name) = name_of_kernel(&listing.lines[index..]) else { continue };
        let mangled = format!("{}{name}", name.len());
        if symbols.iter().any(|symbol| *symbol == name || symbol.contains(&mangled)) {
            continue;
        }
        let mut entry = Entry { line: Some(line), subject: Some(name), ..Entry::default() };
        if is_template(listing, index) {
            // Beside a kernel that can be launched, an unused template is no mistake.
            if symbols.is_empty() {
                explain_template(&mut entry, name);
                entries.push(entry);
            }
        } else if let Some(condition) = conditions.iter().flatten().next_back() {
            explain_condition(&mut entry, name, condition, ptx);
            entries.push(entry);
        }
    }
    entries
}

fn explain_template(entry: &mut Entry, name: &str) {
    entry.title = format!("`{name}` is a template, and no kernel was made from it");
    entry.helps.push(format!(
        "use `first_kernel::Compiler` with `.instance(\"{name}<...>\")`, with the template's arguments for the dots"
    ));
}

fn explain_condition(entry: &mut Entry, name: &str, condition: &Line, ptx: &str) {
    entry.title = format!("`{name}` is in the source, but an `#if` on `__CUDA_ARCH__` removed it");
    let architecture = ptx::architecture(ptx);
    entry.notes.push(format!("`__CUDA_ARCH__` is {architecture}0 at line {}", condition.number));
    entry.helps.push(
        "`first_kernel::Compiler` compiles for your own card, or for another with an option such as \
         `.option(\"-arch=compute_80\")`"
            .into(),
    );
}

/// The first line has a `__global__`.
fn name_of_kernel<'a>(lines: &'a [Line]) -> Option<&'a str> {
    let mut words = Vec::new();
    for line in lines.iter().take(HEADING_LINES) {
        words.extend(tokens(&line.code));
    }
    let start = words.iter().position(|word| *word == "__global__")?;
    for pair in words[start..].windows(2) {
        // `__launch_bounds__(256)` may come first.
        if pair[1] == "(" && is_name(pair[0]) && !pair[0].starts_with("__") {
            return Some(pair[0]);
        }
    }
    None
}

fn is_template(listing: &Listing, index: usize) -> bool {
    let mut heading = String::new();
    for line in &listing.lines[index.saturating_sub(HEADING_LINES)..index] {
        heading += &line.code;
        heading += " ";
    }
    heading += listing.lines[index].code.split("__global__").next().unwrap_or_default();
    let since_last_item = heading.rsplit([';', '}']).next().unwrap_or_default();
    tokens(since_last_item).contains(&"template")
}
