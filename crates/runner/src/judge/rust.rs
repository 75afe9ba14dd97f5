//! The signatures that an answer in Rust may have.
//!
//! The parameters keep their order. A slice knows its length, so a last parameter `n` may be left
//! out, and a size may be a `usize`.

use first_kernel_sim::{Declaration, Number};

use super::signature::accepts;

pub fn change(found: &[&Declaration], wanted: &[&Declaration]) -> Option<String> {
    let wanted = &wanted
        [..wanted.len() - usize::from(ends_with_n(wanted) && found.len() + 1 == wanted.len())];
    if found.len() != wanted.len() {
        return Some(format!("it has {} parameters", found.len()));
    }
    let is_a_size = |one: &Declaration| {
        one.indirections == 0
            && one.number.is_some_and(|number| !number.is_float() && number.bytes() >= 4)
    };
    let differs = |index: &usize| {
        let (own, right) = (found[*index], wanted[*index]);
        let has_moved = own.name != right.name && wanted.iter().any(|other| other.name == own.name);
        has_moved || !(accepts(own, right) || is_a_size(own) && is_a_size(right))
    };
    let index = (0..found.len()).find(differs)?;
    Some(format!("parameter {} cannot be `{}`", index + 1, found[index].text))
}

fn ends_with_n(parameters: &[&Declaration]) -> bool {
    parameters.last().is_some_and(|last| last.name.as_deref() == Some("n"))
}

pub fn help(kernel: &str, wanted: &[&Declaration]) -> String {
    let mut parameters = Vec::new();
    for declared in wanted {
        let element = declared.number.and_then(Number::rust_name).unwrap_or("_");
        let written = match declared.indirections {
            0 if declared.number == Some(Number::I32) => "usize".into(),
            0 => element.into(),
            _ if declared.is_const => format!("&[{element}]"),
            _ => format!("*mut [{element}]"),
        };
        let name = declared.name.as_deref().unwrap_or("_");
        parameters.push(format!("{}: {written}", if name == "in" { "input" } else { name }));
    }
    format!(
        "`#[kernel] fn {kernel}({})`; an output or a slice of atomics may take the place of a `*mut`{}",
        parameters.join(", "),
        if ends_with_n(wanted) { ", and `n` may be left out" } else { "" }
    )
}
