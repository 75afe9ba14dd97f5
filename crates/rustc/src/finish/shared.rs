//! Turns a load or a store that can only reach shared memory into shared memory's own.
//!
//! Rust has one kind of pointer, so rustc emits the slower instructions that serve any memory.

use std::collections::HashSet;

use first_kernel_ptx::Operand;

use super::lines::{Line, names};

/// These modifiers come before the name of a space.
const ORDERINGS: [&str; 8] =
    ["volatile", "relaxed", "acquire", "release", "acq_rel", "cta", "gpu", "sys"];

/// If any address gets out of sight, as into a call, the function stays as it is.
pub fn name_the_space(body: &mut [Line]) {
    let pointers = shared_pointers(body);
    let opcodes: Option<Vec<_>> =
        body.iter().map(|line| in_shared_space(line, &pointers)).collect();
    for (line, opcode) in body.iter_mut().zip(opcodes.unwrap_or_default()) {
        line.text = line.text.replacen(&line.opcode, &opcode, 1);
        line.opcode = opcode;
    }
}

/// The opcode for when `pointers` count from the start of shared memory. `None` if there is none.
fn in_shared_space(line: &Line, pointers: &HashSet<&str>) -> Option<String> {
    let count = |all: Vec<&str>| all.iter().filter(|name| pointers.contains(*name)).count();
    let is_address =
        |operand: &Operand| matches!(operand, Operand::Address(_)) && count(names(operand)) == 1;
    let mut parts: Vec<&str> = line.opcode.split('.').collect();
    match (parts[0], count(line.names())) {
        (_, 0) => {}
        ("cvta", 1) if line.opcode == "cvta.shared.u64" => parts = vec!["mov.u64"],
        ("ld" | "st" | "atom" | "red", 1) if line.operands().iter().any(is_address) => {
            let orderings = parts[1..].iter().take_while(|part| ORDERINGS.contains(part)).count();
            parts.insert(1 + orderings, "shared");
        }
        ("add" | "mov" | "mad", 2) | ("selp", 3) if count(written(line)) == 1 => {}
        // A pointer just below the first array would come round to the top, so order is not kept.
        ("setp", 2) if matches!(parts.get(1), Some(&"eq" | &"ne")) => {}
        _ => return None,
    }
    Some(parts.join("."))
}

/// The registers that only ever hold a shared array's address plus an offset.
fn shared_pointers<'a>(body: &[Line<'a>]) -> HashSet<&'a str> {
    let mut pointers = HashSet::new();
    // A loop's pointer is made from itself, so first take all that may be one.
    loop {
        let known = pointers.len();
        for line in body {
            if derives(line, &pointers) {
                pointers.extend(written(line));
            }
        }
        if pointers.len() == known {
            break;
        }
    }
    loop {
        let known = pointers.len();
        for line in body {
            if !derives(line, &pointers) {
                for register in written(line) {
                    pointers.remove(register);
                }
            }
        }
        if pointers.len() == known {
            return pointers;
        }
    }
}

fn derives(line: &Line, pointers: &HashSet<&str>) -> bool {
    let is_pointer =
        |operand: &Operand| matches!(operand, Operand::Name(name, 0) if pointers.contains(name));
    let [Operand::Name(..), sources @ ..] = line.operands() else { return false };
    match (line.opcode.as_str(), sources) {
        ("cvta.shared.u64", _) => true,
        ("mov.b64" | "mov.u64", [from]) => is_pointer(from),
        ("add.s64", [left, right]) => is_pointer(left) != is_pointer(right),
        ("mad.lo.s64" | "mad.wide.u32" | "mad.wide.s32", [_, _, base]) => is_pointer(base),
        ("selp.b64", [left, right, _]) => is_pointer(left) && is_pointer(right),
        _ => false,
    }
}

/// The registers of the first operand, unless that is an address.
fn written<'a>(line: &Line<'a>) -> Vec<&'a str> {
    match line.operands().first() {
        Some(Operand::Address(_)) | None => Vec::new(),
        Some(result) => names(result),
    }
}
