//! The words for a launch that could not finish.

use super::{Finding, FindingKind, Reporter, counted, grouped};
use crate::checks::{Halt, Position};

const MAX_SITES: usize = 4;
const LOOP_HELP: &str =
    "check that the loop's variable moves towards its end, and that no block waits for a later one";

impl Reporter<'_> {
    pub(super) fn explain_halt(&self, halt: &Halt) -> Finding {
        let one = std::slice::from_ref;
        let (kind, what, positions, text, help): (_, String, &[Position], String, &str) = match halt
        {
            Halt::Endless(positions) => (
                FindingKind::EndlessLoop,
                "endless loop".into(),
                &positions[..1],
                "comes back here with nothing changed".into(),
                LOOP_HELP,
            ),
            Halt::StillRunning(positions) => (
                FindingKind::EndlessLoop,
                format!("still running after {} instructions", grouped(self.job.launch.budget)),
                &positions[..1],
                "is still running here".into(),
                LOOP_HELP,
            ),
            Halt::Deadlock(positions) => (
                FindingKind::BarrierMismatch,
                "threads wait at different barriers".into(),
                positions,
                "waits here".into(),
                "every thread of a block must reach the same `__syncthreads()`, and every lane in a mask the same \
                 kind of `_sync` call: move it out of the branch",
            ),
            Halt::NotInMask(position, mask) => (
                FindingKind::BarrierMismatch,
                "a thread is missing from its own mask".into(),
                one(position),
                format!("is not among the lanes of {mask:#010x}"),
                "the mask names every lane that makes the call; for a whole warp it is `0xffffffff`",
            ),
            Halt::StackOverflow(position, depth) => (
                FindingKind::StackOverflow,
                "stack overflow".into(),
                one(position),
                format!("is {depth} calls deep"),
                "check that the recursion ends; a GPU thread's stack is only 1 KiB unless its limit is raised",
            ),
            Halt::BadJump(position) => (
                FindingKind::InvalidPointer,
                "jump to an invalid address".into(),
                one(position),
                "jumps to where there is no code".into(),
                "a function pointer must be taken in device code, from a `__device__` function",
            ),
            Halt::NotSimulated(position, what) => (
                FindingKind::NotSimulated,
                what.clone(),
                one(position),
                "reached it here".into(),
                "this is a limit of the simulator, not a mistake in the kernel: run it on a GPU",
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
        if let Halt::Endless(stuck) | Halt::StillRunning(stuck) = halt {
            finding.threads = stuck.iter().map(|position| u64::from(position.threads)).sum();
            finding.is_undecided = matches!(halt, Halt::StillRunning(_));
            let threads = counted(finding.threads, "thread");
            finding.notes.push(match finding.is_undecided {
                true => format!(
                    "that is the simulator's budget for one block, and {threads} had not finished"
                ),
                false => {
                    format!("the block repeats itself exactly, with {threads} still running")
                }
            });
        }
        finding
    }
}
