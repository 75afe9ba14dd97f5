//! Turns a load or a store that can only reach shared memory into shared memory's own.
//!
//! Rust has one kind of pointer, so rustc emits the slower instructions that serve any memory.

use std::collections::HashSet;

use super::lines::Line;

/// These modifiers come before the name of a space.
const ORDERINGS: [&str; 8] =
    ["volatile", "relaxed", "acquire", "release", "acq_rel", "cta", "gpu", "sys"];

/// If any address gets out of sight, as into a call, the function stays as it is.
pub fn name_the_space(body: &[Line]) -> Vec<Line> {
    let pointers = shared_pointers(body);
    let changed = body
        .iter()
        .map(|line| Some(Line { text: in_shared_space(line, &pointers)?, place: line.place }));
    changed.collect::<Option<_>>().unwrap_or_else(|| body.into())
}

/// The line, for when `pointers` count from the start of shared memory. `None` if it cannot do that.
fn in_shared_space(line: &Line, pointers: &HashSet<&str>) -> Option<String> {
    let (opcode, operands) = line.instruction();
    let uses = |text: &str| registers(text).filter(|name| pointers.contains(name)).count();
    let is_address = |operand: &&str| operand.starts_with('[') && uses(operand) == 1;
    let mut parts: Vec<&str> = opcode.split('.').collect();
    match (parts[0], uses(&line.text)) {
        (_, 0) => {}
        ("cvta", 1) if opcode == "cvta.shared.u64" => parts = vec!["mov.u64"],
        ("ld" | "st" | "atom" | "red", 1) if operands.iter().any(is_address) => {
            let orderings = parts[1..].iter().take_while(|part| ORDERINGS.contains(part)).count();
            parts.insert(1 + orderings, "shared");
        }
        ("add" | "mov" | "mad", 2) | ("selp", 3) if pointers.contains(operands[0]) => {}
        // A pointer just below the first array would come round to the top, so order is not kept.
        ("setp", 2) if matches!(parts[1], "eq" | "ne") => {}
        _ => return None,
    }
    Some(line.text.replacen(opcode, &parts.join("."), 1))
}

fn registers(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphanumeric() && c != '%' && c != '_')
}

/// The registers that only ever hold a shared array's address plus an offset.
fn shared_pointers(body: &[Line]) -> HashSet<&str> {
    let instructions: Vec<_> = body.iter().map(Line::instruction).collect();
    let mut pointers = HashSet::new();
    // A loop's pointer is made from itself, so first take all that may be one.
    loop {
        let known = pointers.len();
        for (opcode, operands) in &instructions {
            if derives(opcode, operands, &pointers) {
                pointers.insert(operands[0]);
            }
        }
        if pointers.len() == known {
            break;
        }
    }
    loop {
        let known = pointers.len();
        for (opcode, operands) in &instructions {
            if !derives(opcode, operands, &pointers) {
                for register in written(opcode, operands) {
                    pointers.remove(register);
                }
            }
        }
        if pointers.len() == known {
            return pointers;
        }
    }
}

fn derives(opcode: &str, operands: &[&str], pointers: &HashSet<&str>) -> bool {
    let is_pointer = |register: &&str| pointers.contains(register);
    match (opcode, &operands[1..]) {
        ("cvta.shared.u64", _) => true,
        ("mov.b64" | "mov.u64", [from]) => is_pointer(from),
        ("add.s64", [left, right]) => is_pointer(left) != is_pointer(right),
        ("mad.lo.s64" | "mad.wide.u32" | "mad.wide.s32", [_, _, base]) => is_pointer(base),
        ("selp.b64", [left, right, _]) => is_pointer(left) && is_pointer(right),
        _ => false,
    }
}

/// The first operand, which may be a list in braces. In doubt, every register.
fn written<'a>(opcode: &str, operands: &[&'a str]) -> Vec<&'a str> {
    let is_plain = !opcode.starts_with(['@', '{']) && !operands[0].starts_with('{');
    let candidates = if is_plain { &operands[..1] } else { operands };
    let plain = candidates.iter().filter(|operand| !operand.starts_with('['));
    plain.flat_map(|operand| registers(operand)).collect()
}
