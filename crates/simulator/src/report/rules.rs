//! The words for a check of the checking build that failed.

use super::{Finding, FindingKind, Reporter, counted};
use crate::checks::Entry;
use crate::help::Help;
use crate::program::{Op, Rule};

impl Reporter<'_> {
    pub(super) fn broken_rule(&self, entry: &Entry, rule: Rule) -> Finding {
        let (kind, what, help) = match rule {
            Rule::Add | Rule::Subtract | Rule::Multiply => {
                (FindingKind::IntegerOverflow, "signed integer overflow", Help::WiderInteger)
            }
            Rule::Shift => (FindingKind::InvalidShift, "shift out of range", Help::ShiftInRange),
            Rule::Index | Rule::Address => {
                (FindingKind::OutOfBounds, "out-of-bounds index", Help::EachIndexInRange)
            }
            Rule::Return => (FindingKind::MissingReturn, "missing `return`", Help::ReturnAlways),
        };
        let site = self.site(entry.touch.site, entry.touch.thread, &self.deed(entry, rule));
        self.finding(kind, what, vec![site], help)
    }

    fn deed(&self, entry: &Entry, rule: Rule) -> String {
        let bits = match self.program.code[entry.touch.site as usize].op {
            Op::Check(check) => check.ty.bits,
            _ => unreachable!("only a check breaks a rule"),
        };
        let too_large =
            |a, sign, b| format!("computes {a} {sign} {b}, which does not fit in {bits} bits");
        match (rule, entry.operands) {
            (Rule::Return, _) => "reaches the end of the function, and returns no value".into(),
            (Rule::Shift, None) => "shifts by a count that is out of range".into(),
            (_, None) => "uses an index that is outside its dimension of the array".into(),
            (Rule::Add, Some([a, b])) => too_large(a, '+', b),
            (Rule::Subtract, Some([a, b])) => too_large(a, '-', b),
            (Rule::Multiply, Some([a, b])) => too_large(a, '*', b),
            (Rule::Shift, Some([count, bits])) => format!("shifts a {bits}-bit integer by {count}"),
            (Rule::Index | Rule::Address, Some([index, len])) => {
                format!("uses index {index} in a dimension of {}", counted(len as u64, "element"))
            }
        }
    }
}
