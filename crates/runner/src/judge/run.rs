//! Runs one case, and finds what is wrong with what came of it.

use first_kernel_sim::{AccessKind, Arg, Finding, Module, Outcome, Target, WarpAccess};
use first_kernel_views::counted;
use first_kernel_views::touches::Touches;

use super::case::{Argument, Array, Case, Task};
use super::evidence;
use super::limits::Limit;
use crate::judge::verdict::{Failure, Reason, Verdict};

/// Enough for one thread to do a whole case alone, and spent in well under a second.
const BUDGET: u64 = 4_000_000;
const BUDGET_PER_ELEMENT: u64 = 100;
const SECTOR_BYTES: usize = first_kernel_sim::SECTOR_BYTES as usize;
/// In a shorter array, the last element or two are most of it.
const FEWEST_TO_SHARE: usize = 10;
/// In a case with fewer bytes, the edges are most of the cost.
const FEWEST_TO_COST: usize = 8000;

/// One case, after its launch.
pub struct Run<'a> {
    task: &'a Task,
    case: &'a Case,
    /// The file's name and text.
    source: (&'a str, &'a str),
    outcome: Outcome,
    buffers: Vec<Vec<u8>>,
}

impl<'a> Run<'a> {
    pub fn new(
        task: &'a Task,
        case: &'a Case,
        module: &Module,
        source: (&'a str, &'a str),
    ) -> Result<Self, Box<Failure>> {
        let mut buffers: Vec<_> = case.arguments.iter().map(Argument::initial_bytes).collect();
        let mut launch = case.launch;
        launch.budget =
            BUDGET + BUDGET_PER_ELEMENT * (case.weight().0 / Array::ELEMENT_BYTES) as u64;
        launch.trace_limit = 1 << 17;
        launch.profile = !task.limits.is_empty() && case.weight().0 >= FEWEST_TO_COST;
        let arguments =
            case.arguments.iter().zip(&mut buffers).map(|(argument, bytes)| match argument {
                Argument::Int(_) | Argument::Wide(_) | Argument::Float(_) => Arg::Value(bytes),
                Argument::Output(_) => Arg::Output(bytes),
                Argument::Input(_) | Argument::InOut(..) => Arg::Buffer(bytes),
            });
        match module.run(task.kernel, &launch, &mut arguments.collect::<Vec<_>>()) {
            Ok(outcome) => Ok(Self { task, case, source, outcome, buffers }),
            Err(error) => Err(Box::new(Failure {
                case: Some(case.describe()),
                ..Failure::new(Reason::Fault, error)
            })),
        }
    }

    pub fn verdict(&self) -> Verdict {
        let buffers = || {
            (0..self.buffers.len()).filter(|&index| self.case.arguments[index].expected().is_some())
        };
        let failure = (self.finding(buffers().collect()))
            .or_else(|| buffers().find_map(|index| self.wrong_contents(index)))
            .or_else(|| buffers().find_map(|index| self.repeated_work(index)));
        self.blame(failure)
    }

    /// Most cases draw the same warning again, about other threads.
    pub fn add_new_warnings(&self, known: &mut Vec<Finding>) {
        let cause = |finding: &Finding| (finding.kind, finding.sites.first().map(|site| site.line));
        for warning in &self.outcome.warnings {
            if !known.iter().any(|earlier| cause(earlier) == cause(warning)) {
                known.push(warning.clone());
            }
        }
    }

    pub fn blame(&self, failure: Option<Failure>) -> Verdict {
        let Some(failure) = failure else { return Ok(()) };
        let printed = evidence::first_lines(&self.outcome.printed);
        Err(Box::new(Failure { case: Some(self.case.describe()), printed, ..failure }))
    }

    fn finding(&self, buffers: Vec<usize>) -> Option<Failure> {
        let finding = self.outcome.findings.first()?;
        let accesses = finding.sites.iter().filter_map(|site| site.access.as_ref());
        let arguments = accesses.chain(&finding.also).filter_map(|access| match access.target {
            Some(Target::Argument(index)) => Some(index),
            _ => None,
        });
        // Of several, the last is the output, whose picture says most.
        let shown = arguments.max().or(buffers.last().copied());
        let picture = shown.map(|index| self.picture(index));
        Some(Failure {
            line: finding.sites.first().and_then(|site| site.line),
            picture,
            ..Failure::new(finding.kind.into(), finding)
        })
    }

    fn wrong_contents(&self, index: usize) -> Option<Failure> {
        let (argument, name, bytes) =
            (&self.case.arguments[index], self.task.parameter_name(index), &self.buffers[index]);
        let expected = argument.expected()?;
        let mut wrong = (0..bytes.len() / Array::ELEMENT_BYTES)
            .filter_map(|element| Some((element, expected.mismatch(bytes, element)?)));
        let (element, [actual, right]) = wrong.next()?;
        let offset = element * Array::ELEMENT_BYTES;
        let (reason, title) = match argument {
            Argument::Input(_) => (
                Reason::InputChanged,
                format!("`{name}` is an input, but element {element} of it was changed"),
            ),
            _ if self.outcome.unwritten[index].iter().any(|gap| gap.contains(&offset)) => {
                (Reason::NeverWritten, format!("element {element} of `{name}` was never written"))
            }
            _ => (
                Reason::WrongResult,
                format!("element {element} of `{name}` is {actual}, and should be {right}"),
            ),
        };
        let writes = || {
            self.outcome
                .trace
                .accesses
                .iter()
                .rev()
                .filter(|a| a.target == Target::Argument(index) && a.kind != AccessKind::Read)
        };
        let covers = |access: &&WarpAccess| {
            access.lanes.iter().any(|lane| {
                (lane.offset..lane.offset + access.bytes as i64).contains(&(offset as i64))
            })
        };
        let line = writes().find(covers).or_else(|| writes().next()).and_then(|access| access.line);
        let note = match wrong.count() {
            0 => String::new(),
            others => format!("the same goes for {}", counted(others, "other element")),
        };
        let values = Some(evidence::values(self.task, self.case, index, bytes, element));
        Some(Failure { values, ..self.failure(reason, &title, line, &note, index) })
    }

    /// Threads that store the same value spoil no result, but they have not shared out the work.
    fn repeated_work(&self, index: usize) -> Option<Failure> {
        let len = self.buffers[index].len() / Array::ELEMENT_BYTES;
        if !self.task.must_share_the_work || len < FEWEST_TO_SHARE {
            return None;
        }
        let mut owners = vec![None; len];
        let mut is_repeated = vec![false; len];
        let mut line = None;
        for access in &self.outcome.trace.accesses {
            if access.target != Target::Argument(index) || access.kind == AccessKind::Read {
                continue;
            }
            for lane in &access.lanes {
                let first = lane.offset as usize / Array::ELEMENT_BYTES;
                for element in first..first + access.bytes / Array::ELEMENT_BYTES {
                    if *owners[element].get_or_insert(lane.thread) != lane.thread {
                        is_repeated[element] = true;
                        line = line.or(access.line);
                    }
                }
            }
        }
        let repeated = is_repeated.iter().filter(|is_repeated| **is_repeated).count();
        // A few are no fault: spare threads may be clamped to the last element.
        if repeated <= len / 2 {
            return None;
        }
        let title = format!(
            "the answer is right, but {repeated} of the {len} elements of `{}` are written by more than one thread",
            self.task.parameter_name(index)
        );
        let note = "the threads repeat each other's work. Give each element to one of them";
        Some(self.failure(Reason::Race, &title, line, note, index))
    }

    pub fn scattered_access(&self) -> Option<Failure> {
        let spare = self.task.spare_sectors?;
        let needed =
            |access: &WarpAccess| (access.lanes.len() * access.bytes).div_ceil(SECTOR_BYTES);
        let global = || {
            self.outcome.trace.accesses.iter().filter_map(|access| match access.target {
                Target::Argument(index) => Some((index, access)),
                _ => None,
            })
        };
        if let Some((index, access)) =
            global().find(|(_, access)| access.sectors > needed(access) + spare)
        {
            let title = format!(
                "the answer is right, but one warp's access to `{}` touches {} sectors",
                self.task.parameter_name(index),
                access.sectors
            );
            let first = access.lanes.iter().take(4);
            let first = first.map(|lane| (lane.offset / Array::ELEMENT_BYTES as i64).to_string());
            let note = format!(
                "its threads take elements {} and so on. Contiguous elements would need only {}",
                first.collect::<Vec<_>>().join(", "),
                counted(needed(access), "sector")
            );
            let failure = self.failure(Reason::AccessPattern, &title, access.line, &note, index);
            // With a sector for each thread, they are too far apart to share a picture.
            let picture = failure.picture.filter(|_| access.sectors < access.lanes.len());
            return Some(Failure { picture, ..failure });
        }
        // Threads that take turns scatter nothing within one access, and waste each sector all the same.
        let (used, fetched) = global().fold((0, 0), |(used, fetched), (_, a)| {
            (used + a.lanes.len() * a.bytes, fetched + a.sectors * SECTOR_BYTES)
        });
        let (index, access) = global().max_by_key(|(_, access)| {
            access.sectors * SECTOR_BYTES / (access.lanes.len() * access.bytes)
        })?;
        let is_wasteful = fetched > 3 * used
            && self.case.launch.block[0] >= 32
            && self.case.weight().0 >= FEWEST_TO_COST;
        let title = format!(
            "the answer is right, but the kernel uses only {}% of the sectors that it touches",
            100 * used / fetched
        );
        is_wasteful.then(|| {
            self.failure(
                Reason::AccessPattern,
                &title,
                access.line,
                "let all the threads of a warp work at once",
                index,
            )
        })
    }

    pub fn waste(&self) -> Option<Failure> {
        let profile = self.outcome.profile.as_ref()?;
        // A limit on instructions is set for the largest block, where wasted work shows most.
        let threads = |case: &Case| case.launch.block.iter().product::<u32>();
        let is_largest = self.task.cases.iter().all(|case| threads(case) <= threads(self.case));
        let applies = |limit: &&Limit| is_largest || !matches!(limit, Limit::Instructions(_));
        let excess =
            self.task.limits.iter().filter(applies).find_map(|limit| limit.excess(profile))?;
        let title = format!("the answer is right, but {}", excess.what);
        Some(self.at_line(excess.reason, &title, excess.line, excess.note))
    }

    fn failure(
        &self,
        reason: Reason,
        title: &str,
        line: Option<u32>,
        note: &str,
        buffer: usize,
    ) -> Failure {
        Failure { picture: Some(self.picture(buffer)), ..self.at_line(reason, title, line, note) }
    }

    fn at_line(&self, reason: Reason, title: &str, line: Option<u32>, note: &str) -> Failure {
        let (file_name, source) = self.source;
        let quote = |line: u32| {
            Some(format!(
                "\n  --> {file_name}:{line}\n{line:>4} | {}",
                source.lines().nth(line as usize - 1)?
            ))
        };
        let note = if note.is_empty() { String::new() } else { format!("\n     = note: {note}") };
        let message = format!("error: {title}{}{note}", line.and_then(quote).unwrap_or_default());
        Failure { line, ..Failure::new(reason, message) }
    }

    fn touches(&self, index: usize) -> Touches {
        Touches::new(
            &self.outcome,
            self.case.launch,
            &Target::Argument(index),
            Array::ELEMENT_BYTES,
            self.buffers[index].len() / Array::ELEMENT_BYTES,
        )
    }

    fn picture(&self, index: usize) -> String {
        let expected = self.case.arguments[index].expected();
        let is_wrong = |element| {
            expected.is_some_and(|array| {
                array.mismatch(&self.buffers[index], element as usize).is_some()
            })
        };
        self.touches(index).text(self.task.parameter_name(index), is_wrong)
    }
}
