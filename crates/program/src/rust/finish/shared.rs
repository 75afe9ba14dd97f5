//! Turns a load or a store that can only reach shared memory into shared memory's own.
//!
//! Rust has one kind of pointer, so rustc emits the slower instructions that serve any memory.

use std::collections::HashSet;

use super::lines::Line;

/// These modifiers come before the name of a space.
const ORDERINGS: [&str; 8] =
    ["volatile", "relaxed", "acquire", "release", "acq_rel", "cta", "gpu", "sys"];

pub fn name_the_space(body: &[Line]) -> Vec<Line> {
    let pointers = shared_pointers(body);
    if pointers.is_empty() {
        return body.into();
    }
    let mut lines = vec![Line { text: "\t.reg .b64 %in_shared;".into(), place: None }];
    for line in body {
        let (opcode, operands) = line.instruction();
        let mut parts: Vec<&str> = opcode.split('.').collect();
        let address = operands.iter().find_map(|operand| operand.strip_prefix('['));
        let base = address.and_then(|address| address.split(['+', ']']).next());
        let is_access = ["ld", "st", "atom", "red"].contains(&parts[0]);
        let Some(base) = base.filter(|base| is_access && pointers.contains(base)) else {
            lines.push(line.clone());
            continue;
        };
        let orderings = parts[1..].iter().take_while(|part| ORDERINGS.contains(part)).count();
        parts.insert(1 + orderings, "shared");
        let access = line.text.replacen(opcode, &parts.join("."), 1);
        let access = access.replacen(&format!("[{base}"), "[%in_shared", 1);
        for text in [format!("\tcvta.to.shared.u64 %in_shared, {base};"), access] {
            lines.push(Line { text, place: line.place });
        }
    }
    lines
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
    let registers = candidates.iter().filter(|operand| !operand.starts_with('['));
    registers.flat_map(|operand| operand.split([' ', '\t', '{', '}', ';'])).collect()
}
