//! Whether one launch can leave something for the next in a `__device__` variable.

/// The compilers' own constants: strings, and the tables of the maths functions.
const COMPILERS_OWN: [&str; 7] =
    ["$", "__unnamed", "__cudart", "anon_$", "panic$", "switch_$", "vtable_$"];

/// Whether any code in the PTX names a variable in global memory.
pub fn are_used(ptx: &str) -> bool {
    let code: Vec<&str> = ptx.lines().filter(|line| !line.starts_with("//")).collect();
    for name in code.iter().filter_map(|line| declared_by(line)) {
        let mentions = code.iter().filter(|line| words(line).any(|word| word == name));
        if mentions.count() > 1 {
            return true;
        }
    }
    false
}

/// The `total` of `.visible .global .align 4 .u32 total = 7;`.
fn declared_by(line: &str) -> Option<&str> {
    let head = line.split(['=', '[', ';']).next()?;
    if !head.split_whitespace().any(|word| word == ".global") {
        return None;
    }
    let name = head.split_whitespace().last()?;
    let is_compilers = COMPILERS_OWN.iter().any(|start| name.starts_with(start));
    let is_a_rust_librarys = name.starts_with("_R") && !name.contains("6kernel");
    (!is_compilers && !is_a_rust_librarys).then_some(name)
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '$')
}
