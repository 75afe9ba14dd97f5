//! Gives each `shared!` one array, however often LLVM has copied it by inlining or unrolling.

use super::lines::{Line, SHARED_MARK};

/// Returns the declarations that have left their functions, and belong at the top of the module.
///
/// `shared!` writes three lines: a mark with its own number, the declaration, and its address.
pub fn declare_once(lines: &mut Vec<Line>) -> String {
    let is_mark = |line: &Line| line.text.starts_with(SHARED_MARK);
    let last_start = lines.len().saturating_sub(2);
    let starts = Vec::from_iter((0..last_start).filter(|&start| is_mark(&lines[start])));
    // In a generic function, the size may differ from one copy to the next.
    let identity = |&start: &usize| lines[start].text.clone() + &lines[start + 1].text;
    let identities = Vec::from_iter(starts.iter().map(identity));

    let mut declarations = String::new();
    for (identity, &start) in identities.iter().zip(&starts) {
        let copies = starts.iter().zip(&identities).filter(|(_, other)| *other == identity);
        let [(&first, _), _, ..] = Vec::from_iter(copies)[..] else { continue };
        let declaration = std::mem::take(&mut lines[start + 1].text);
        if start == first {
            declarations += &declaration.replace('[', &format!("${first}["));
            declarations += "\n";
        }
        let address = &mut lines[start + 2].text;
        *address = address.replace(';', &format!("${first};"));
    }
    lines.retain(|line| !is_mark(line) && !line.text.is_empty());
    declarations
}
