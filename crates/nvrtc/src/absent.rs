//! Warns of a kernel that is in the source and not in the PTX, of which NVRTC says nothing.

use first_kernel_compilation::Caller;
use first_kernel_cuda_source::kernels::{self, Condition, Kernel};
use first_kernel_cuda_source::listing::Listing;
use first_kernel_ptx::names::short_name;

use crate::ptx;
use crate::report::Entry;

pub fn kernels<'a>(listing: &'a Listing, ptx: &str, caller: Caller) -> Vec<Entry<'a>> {
    let compiled = Vec::from_iter(ptx::kernels(ptx).into_iter().map(short_name));
    let mut entries = Vec::new();
    for Kernel { name, line, template, condition, .. } in kernels::kernels(listing) {
        let entry = match (template, condition.filter(Condition::tests_the_architecture)) {
            _ if compiled.contains(&name) => continue,
            // Beside a kernel that can be launched, an unused template is no mistake.
            (Some(_), _) if compiled.is_empty() => for_template(&name, caller),
            (None, Some(condition)) => for_condition(&name, &condition, ptx),
            _ => continue,
        };
        entries.push(Entry { line: Some(&listing.lines[line]), subject: Some(name), ..entry });
    }
    entries
}

fn for_template(name: &str, caller: Caller) -> Entry<'static> {
    let how = match caller {
        Caller::Program => {
            format!("use `first_kernel::Compiler` with `.instance(\"{name}<...>\")`")
        }
        Caller::LaunchLine | Caller::Cpp => format!("launch `{name}<...>`"),
    };
    Entry {
        title: format!("`{name}` is a template, and no kernel was made from it"),
        helps: vec![format!("{how}, with the template's arguments for the dots")],
        ..Entry::default()
    }
}

fn for_condition(name: &str, condition: &Condition, ptx: &str) -> Entry<'static> {
    let (architecture, line) = (ptx::architecture(ptx), condition.line_number);
    let help = "`first_kernel::Compiler` compiles for your own card, or for another with an option \
                such as `.option(\"-arch=compute_80\")`";
    Entry {
        title: format!("`{name}` is in the source, but an `#if` on `__CUDA_ARCH__` removed it"),
        notes: vec![format!("`__CUDA_ARCH__` is {architecture}0 at line {line}")],
        helps: vec![help.into()],
        ..Entry::default()
    }
}
