//! The words for a launch that could not finish.

use super::{Finding, FindingKind, Reporter, counted};
use crate::checks::{Halt, Position};
use crate::help::Help;
use first_kernel_words::commas;

const MAX_SITES: usize = 4;

impl Reporter<'_> {
    pub(super) fn explain_halt(&self, halt: &Halt) -> Finding {
        let one = std::slice::from_ref;
        let (kind, what, positions, text, help): (_, String, &[Position], String, Help) = match halt
        {
            Halt::Endless(positions) => (
                FindingKind::EndlessLoop,
                "endless loop".into(),
                &positions[..1],
                "comes back here with nothing changed".into(),
                Help::EndTheLoop,
            ),
            Halt::WaitsForLaterBlock(positions) => (
                FindingKind::EndlessLoop,
                "a block waits for a later block".into(),
                &positions[..1],
                "waits here for a value in global memory to change".into(),
                Help::SplitTheLaunch,
            ),
            Halt::StillRunning(positions) => (
                FindingKind::EndlessLoop,
                format!("still running after {} instructions", commas(self.job.launch.budget)),
                &positions[..1],
                "is still running here".into(),
                Help::EndTheLoop,
            ),
            Halt::Deadlock(positions) => (
                FindingKind::BarrierMismatch,
                "threads wait at different barriers".into(),
                positions,
                "waits here".into(),
                Help::SameBarrier,
            ),
            Halt::NotInMask(position, mask) => (
                FindingKind::BarrierMismatch,
                "a thread is missing from its own mask".into(),
                one(position),
                format!("is not among the lanes of {mask:#010x}"),
                Help::MaskNamesEveryLane,
            ),
            Halt::StackOverflow(position, depth) => (
                FindingKind::StackOverflow,
                "stack overflow".into(),
                one(position),
                format!("is {depth} calls deep"),
                Help::EndTheRecursion,
            ),
            Halt::BadJump(position) => (
                FindingKind::InvalidPointer,
                "jump to an invalid address".into(),
                one(position),
                "jumps to where there is no code".into(),
                Help::FunctionPointer,
            ),
            Halt::NotSimulated(position, what) => (
                FindingKind::NotSimulated,
                what.clone(),
                one(position),
                "reached it here".into(),
                Help::NotSimulated,
            ),
        };
        let site = |position: &Position| match position.threads - 1 {
            others @ 1.. if kind == FindingKind::BarrierMismatch => {
                let deed = format!("{text}, with {}", counted(others, "other thread"));
                self.site(position.site, position.thread, &deed)
            }
            _ => self.site(position.site, position.thread, &text),
        };
        let sites = positions.iter().take(MAX_SITES).map(site).collect();
        let mut finding = self.finding(kind, &what, sites, help);
        finding.threads = positions.iter().map(|position| u64::from(position.threads)).sum();
        if let Halt::WaitsForLaterBlock(_) = halt {
            finding.is_undecided = true;
            let note = "the simulator runs one block at a time, so it cannot tell whether the wait would end";
            finding.notes.push(note.into());
        }
        if let Halt::Endless(stuck) | Halt::StillRunning(stuck) = halt {
            finding.threads = stuck.iter().map(|position| u64::from(position.threads)).sum();
            finding.is_undecided = matches!(halt, Halt::StillRunning(_));
            finding.is_over_budget = finding.is_undecided;
            let threads = counted(finding.threads, "thread");
            finding.notes.push(match finding.is_undecided {
                true => format!(
                    "this is the simulator's budget for one block. It had {threads} still running"
                ),
                false => {
                    format!("the block repeats itself exactly, with {threads} still running")
                }
            });
        }
        finding
    }
}
