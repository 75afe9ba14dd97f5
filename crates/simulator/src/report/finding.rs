//! A finding as data.

use std::collections::BTreeSet;
use std::ops::Range;

use serde::Serialize;

use crate::checks::AccessKind;
use crate::launch::Thread;
use crate::source::Passage;
use crate::target::Target;

/// One mistake. Its `Display` is the whole report, laid out like an error from rustc.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// What sort of mistake it is.
    pub kind: FindingKind,
    /// The report's first line.
    pub title: String,
    /// It works on a GPU, and fails nothing.
    pub is_warning: bool,
    /// The launch did not finish, and nothing shows that it would never end on a GPU.
    pub is_undecided: bool,
    /// Where it happened. A race has two sites, the later access first. For an undefined value, the
    /// first is where it came from.
    pub sites: Vec<Site>,
    /// How many threads made it.
    pub threads: u64,
    /// Accesses to other buffers that have the same cause.
    pub also: Vec<Access>,
    /// The numbers of the threads that made it, if the launch has a trace.
    #[doc(hidden)]
    pub culprits: BTreeSet<u32>,
    pub(crate) is_over_budget: bool,
    pub(crate) notes: Vec<String>,
    pub(crate) help: String,
}

/// The sorts of finding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum FindingKind {
    /// An access before the start or past the end of a buffer or array.
    OutOfBounds,
    /// An access whose address is not a multiple of its size.
    Misaligned,
    /// An access to a buffer that has been freed.
    UseAfterFree,
    /// A null, host or wild pointer, or a write to memory that is read-only.
    InvalidPointer,
    /// A value from memory that nothing has written decides a branch, an address or a result.
    UnwrittenRead,
    /// Two accesses to one location, at least one a write, with nothing to order them.
    Race,
    /// Threads wait at different barriers, or for lanes that never come.
    BarrierMismatch,
    /// A block spent its budget of instructions, or waits for what no thread of its own will do.
    EndlessLoop,
    /// Calls nested too deeply.
    StackOverflow,
    /// An `assert` failed, or a Rust kernel panicked.
    AssertionFailed,
    /// A thread ran `__trap()`.
    Trap,
    /// The kernel needs something that the simulator lacks. It may well be correct.
    NotSimulated,
    /// An unset variable, or a shuffle from an absent lane, decides a branch, an address or a result.
    UnsetValue,
    /// So does the result of an integer division by zero.
    DivisionByZero,
    /// A warning: threads store the same value, or test one that others are changing.
    BenignRace,
    /// A warning: some threads go round a barrier on their way out.
    SkippedBarrier,
    /// Two `extern __shared__` arrays, which are one. It is a warning unless a value is lost.
    AliasedShared,
    /// A warning: a NaN that was made from numbers reaches global memory.
    NotANumber,
    /// A warning: a float overflows to infinity, and that decides a value in global memory.
    Overflow,
    /// A warning: a `printf` format does not fit its arguments.
    PrintFormat,
    /// A warning: a `__constant__` variable is read, and nothing has given it a value.
    UnfilledConstant,
    /// A signed integer overflows. Only the checking build finds this, and the next two.
    IntegerOverflow,
    /// A shift's count is negative, or not below the width of what is shifted.
    InvalidShift,
    /// A function that should return a value reaches its end.
    MissingReturn,
    /// A call of CUDA's runtime API is wrong. Only `first-kernel exec` finds this.
    HostCall,
    /// A buffer does not hold what an `// expect:` comment says.
    WrongValue,
}

/// A line of the kernel, and what a thread did there.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Site {
    /// The source file or header, if the PTX has line information.
    pub file: String,
    /// The line of the source, from 1, if the PTX has line information.
    pub line: Option<u32>,
    /// The line of the PTX text.
    pub ptx_line: u32,
    /// The first thread that did it.
    pub thread: Thread,
    /// What it did, in words.
    pub text: String,
    /// What it did to memory, if the mistake is in an access.
    pub access: Option<Access>,
    pub(crate) passage: Option<Passage>,
}

/// One thread's access to a buffer or an array.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Access {
    /// Read, write or atomic.
    pub kind: AccessKind,
    /// What it was aimed at. `None` for a buffer that the kernel reached through another.
    pub target: Option<Target>,
    /// What the report calls that, such as `` `out` ``.
    pub buffer: String,
    /// The size of an element, as this access sees it.
    pub element_bytes: usize,
    /// The buffer's length, in those elements.
    pub len: usize,
    /// Its first byte, counted from the start of the buffer.
    pub offset: i64,
    /// The elements that it touches: one, or several for a vector such as a `float4`.
    pub elements: Range<i64>,
}

impl Finding {
    /// Whether the launch spent its budget, and might end with a larger one.
    pub fn is_over_budget(&self) -> bool {
        self.is_over_budget
    }

    /// If the budget ran out, tells the reader how to get a larger one, as in "set LIMIT=9".
    pub fn offer_larger_budget(&mut self, how: &str) {
        if self.is_over_budget {
            self.help = format!("if the kernel only needs longer, {how}. If not, {}", self.help);
        }
    }

    /// A finding of the kind [`FindingKind::WrongValue`].
    #[doc(hidden)]
    pub fn wrong_value(
        title: String,
        writer: Option<Site>,
        notes: Vec<String>,
        help: &str,
    ) -> Self {
        let sites = Vec::from_iter(writer);
        Self { sites, notes, ..Self::new(FindingKind::WrongValue, title, help) }
    }

    pub(crate) fn new(kind: FindingKind, title: String, help: impl Into<String>) -> Self {
        Self {
            kind,
            title,
            is_warning: false,
            is_undecided: false,
            is_over_budget: false,
            sites: Vec::new(),
            threads: 0,
            also: Vec::new(),
            culprits: BTreeSet::new(),
            notes: Vec::new(),
            help: help.into(),
        }
    }
}
