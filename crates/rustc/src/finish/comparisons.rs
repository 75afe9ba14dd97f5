//! Makes the comparisons for a run of branches before its first one.
//!
//! A branch waits a dozen cycles for its comparison, and Rust has one for each index. Made
//! together, the comparisons share that wait.

use std::collections::HashMap;

use super::lines::Line;

/// These touch no memory, and write only to their first operand.
const ARITHMETIC: [&str; 12] =
    ["add", "sub", "mul", "mad", "shl", "shr", "and", "or", "not", "cvt", "mov", "setp"];

/// How often each register and label appears in the function.
type Mentions<'a> = HashMap<&'a str, usize>;

/// Branches and arithmetic, which can be entered only at the first branch.
#[derive(Default)]
struct Run<'a> {
    comparisons: Vec<&'a Line>,
    lines: Vec<&'a Line>,
    written: Vec<&'a str>,
    targets: Vec<&'a str>,
}

pub fn make_early(body: &[Line]) -> Vec<Line> {
    let mut mentions = Mentions::new();
    for word in body.iter().flat_map(words) {
        *mentions.entry(word).or_default() += 1;
    }
    let mut done = Vec::new();
    let mut run = Run::default();
    for (index, line) in body.iter().enumerate() {
        if run.can_make_early(line, body.get(index + 1), &mentions) {
            run.comparisons.push(line);
        } else if !run.take(line, &mentions) {
            done.extend(std::mem::take(&mut run).in_order());
            done.push(line.clone());
        }
    }
    done.extend(run.in_order());
    done
}

impl<'a> Run<'a> {
    /// Whether `line` compares what the run has not changed, for the branch in `next` alone.
    fn can_make_early(&self, line: &Line, next: Option<&Line>, mentions: &Mentions) -> bool {
        let [opcode, predicate, left, right] = words(line)[..] else { return false };
        opcode.starts_with("setp.")
            && mentions[predicate] == 2
            && next.is_some_and(|next| words(next).starts_with(&[predicate, "bra"]))
            && !self.written.contains(&left)
            && !self.written.contains(&right)
    }

    /// Adds `line` to the run, or returns false if the run ends there.
    fn take(&mut self, line: &'a Line, mentions: &Mentions) -> bool {
        match words(line)[..] {
            [_, "bra", target] => self.targets.push(target),
            _ if self.lines.is_empty() => return false,
            ["bra.uni", target] => self.targets.push(target),
            [".loc", ..] => {}
            [opcode, result, ..] if is_arithmetic(line, opcode) => self.written.push(result),
            [label] if line.text.ends_with(':') && self.jumps_to(label) + 1 == mentions[label] => {}
            _ => return false,
        }
        self.lines.push(line);
        true
    }

    fn jumps_to(&self, label: &str) -> usize {
        self.targets.iter().filter(|target| **target == label).count()
    }

    fn in_order(self) -> Vec<Line> {
        self.comparisons.into_iter().chain(self.lines).cloned().collect()
    }
}

/// Braces and `|` list several results, and inline assembly may put several instructions on a line.
fn is_arithmetic(line: &Line, opcode: &str) -> bool {
    let operation = opcode.split('.').next().unwrap_or_default();
    let code = line.text.trim_end_matches(';');
    ARITHMETIC.contains(&operation) && !code.contains(['{', '|', ';'])
}

/// Its opcode, registers and labels.
fn words(line: &Line) -> Vec<&str> {
    let words = line.text.split([' ', '\t', ',', ';', ':', '@', '!']);
    words.filter(|word| !word.is_empty()).collect()
}

#[cfg(test)]
mod tests {
    use super::super::lines;
    use super::*;

    const COMPARISON: &str = "setp.ge.u64 %p2, %rd1, %rd2;";

    /// Whether the comparison comes first, when `between` parts it from an earlier branch.
    fn is_moved(between: &str, after: &str) -> bool {
        let text = format!("@%p1 bra $A;\n{between}\n{COMPARISON}\n@%p2 bra $B;\n{after}");
        let body = lines::read(&text, &[]);
        let moved = make_early(&body);
        assert_eq!(moved.len(), body.len());
        moved[0].text == COMPARISON
    }

    #[test]
    fn a_comparison_passes_branches_and_arithmetic() {
        for between in ["", "shl.b64 %rd3, %rd1, 2;", "@!%p3 bra $C;", "bra.uni $C;\n$A:"] {
            assert!(is_moved(between, ""), "{between}");
        }
    }

    #[test]
    fn it_stays_where_moving_could_change_its_value() {
        let cases = [
            ("add.s64 %rd1, %rd1, 1;", ""),
            ("mov.b64 %rd2, 0;", ""),
            ("@%p3 mov.b64 %rd2, 0;", ""),
            ("mov.b128 {%rd3, %rd2}, %rq1;", ""),
            ("mov.b64 %rd3, 0; mov.b64 %rd2, 0;", ""),
            ("ld.global.b64 %rd1, [%rd3];", ""),
            ("$LOOP:", "bra.uni $LOOP;"),
            ("$A:", "@%p3 bra $A;"),
            ("", "selp.b32 %r1, 1, 0, %p2;"),
        ];
        for (between, after) in cases {
            assert!(!is_moved(between, after), "{between} {after}");
        }
    }
}
