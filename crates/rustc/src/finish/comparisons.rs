//! Makes the comparisons for a run of branches before its first one.
//!
//! A branch waits a dozen cycles for its comparison, and Rust has one for each index. Made
//! together, the comparisons share that wait.

use std::collections::HashMap;

use first_kernel_ptx::Statement;

use super::lines::{Line, names};

/// These touch no memory, and write only to their first operand.
const ARITHMETIC: [&str; 12] =
    ["add", "sub", "mul", "mad", "shl", "shr", "and", "or", "not", "cvt", "mov", "setp"];

/// How often each register and label appears in the function.
type Mentions<'a> = HashMap<&'a str, usize>;

/// Branches and arithmetic, which can be entered only at the first branch.
#[derive(Default)]
struct Run<'a> {
    comparisons: Vec<Line<'a>>,
    lines: Vec<Line<'a>>,
    written: Vec<&'a str>,
    targets: Vec<&'a str>,
}

pub fn make_early<'a>(body: &[Line<'a>]) -> Vec<Line<'a>> {
    let mut mentions = Mentions::new();
    for name in body.iter().flat_map(Line::names) {
        *mentions.entry(name).or_default() += 1;
    }
    let mut done = Vec::new();
    let mut run = Run::default();
    for (index, line) in body.iter().enumerate() {
        if run.can_make_early(line, body.get(index + 1), &mentions) {
            run.comparisons.push(line.clone());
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
        let [result, _, _] = line.operands() else { return false };
        let [predicate] = names(result)[..] else { return false };
        line.operation() == "setp"
            && !is_guarded(line)
            && mentions[predicate] == 2
            && next
                .is_some_and(|next| next.opcode == "bra" && next.names().starts_with(&[predicate]))
            && !line.names().iter().any(|name| self.written.contains(name))
    }

    /// Adds `line` to the run, or returns false if the run ends there.
    fn take(&mut self, line: &Line<'a>, mentions: &Mentions) -> bool {
        let first = line.operands().first().map(names).unwrap_or_default();
        match line.written.statement {
            _ if line.operation() == "bra" && is_guarded(line) => self.targets.extend(first),
            _ if self.lines.is_empty() => return false,
            _ if line.opcode == "bra.uni" => self.targets.extend(first),
            Statement::Location(..) => {}
            _ if ARITHMETIC.contains(&line.operation()) => self.written.extend(first),
            Statement::Label(label) if self.jumps_to(label) + 1 == mentions[label] => {}
            _ => return false,
        }
        self.lines.push(line.clone());
        true
    }

    fn jumps_to(&self, label: &str) -> usize {
        self.targets.iter().filter(|target| **target == label).count()
    }

    fn in_order(self) -> Vec<Line<'a>> {
        [self.comparisons, self.lines].concat()
    }
}

fn is_guarded(line: &Line) -> bool {
    line.instruction().is_some_and(|instruction| instruction.guard.is_some())
}

#[cfg(test)]
mod tests {
    use super::super::tests::finished_body;

    const COMPARISON: &str = "setp.ge.u64 %p2, %rd1, %rd2;";

    /// Whether the comparison comes first, when `between` parts it from an earlier branch.
    fn is_moved(between: &str, after: &str) -> bool {
        let text = format!("@%p1 bra $A;\n{between}\n{COMPARISON}\n@%p2 bra $B;\n{after}");
        finished_body(&text).unwrap().starts_with(COMPARISON)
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
