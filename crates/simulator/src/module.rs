//! The safe door: run one kernel on byte slices, and get back what happened.

use std::ops::Range;
use std::sync::Arc;

use crate::program::Program;
use crate::{Error, Finding, Kernel, Launch, Passed, Profile, Session, Trace, decode};

/// Decoded PTX. It needs no driver, so it can be used beside a real GPU.
#[derive(Clone)]
pub struct Module {
    pub(crate) program: Arc<Program>,
}

/// One argument of a launch.
#[derive(Debug)]
#[non_exhaustive]
pub enum Arg<'a> {
    /// A number or a struct, as its little-endian bytes.
    Value(&'a [u8]),
    /// A buffer with these contents. It receives the kernel's writes.
    Buffer(&'a mut [u8]),
    /// The same, but its contents count as unwritten, like fresh device memory.
    Output(&'a mut [u8]),
    /// The same, but only the bytes whose flag is true count as written.
    Partial(&'a mut [u8], &'a [bool]),
    /// The buffer of the earlier argument that has this index.
    Again(usize),
}

/// What a launch did.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Outcome {
    /// Its mistakes, one for each cause. A correct launch has none.
    pub findings: Vec<Finding>,
    /// What works on a GPU but deserves a word. These fail nothing.
    pub warnings: Vec<Finding>,
    /// What it printed with `printf`.
    pub printed: String,
    /// Its accesses, if the launch asked for them.
    pub trace: Trace,
    /// For each argument, the runs of bytes still unwritten. An [`Arg::Buffer`] has none.
    pub unwritten: Vec<Vec<Range<usize>>>,
    /// The instructions that it spent, counted as for the budget. This is no measure of a GPU's time.
    pub instructions: u64,
    /// How many blocks never started, because a mistake such as a failed `assert` ended the launch.
    pub blocks_not_run: u64,
    /// What each line cost, if the launch asked for that and made no mistake.
    pub profile: Option<Profile>,
}

impl Module {
    /// Decodes PTX text.
    ///
    /// # Errors
    /// If the text is not PTX, or is longer than 32 MiB.
    pub fn parse(ptx: &str) -> Result<Self, Error> {
        Ok(Self { program: Arc::new(decode::decode(ptx)?) })
    }

    /// The module's kernels, in the order they appear.
    pub fn kernels(&self) -> &[Kernel] {
        &self.program.kernels
    }

    /// Whether its kernels are written in Rust.
    pub fn is_rust(&self) -> bool {
        self.program.sources.is_rust
    }

    /// The kernel called `name`.
    ///
    /// # Errors
    /// If there is none; the error lists those that there are.
    pub fn kernel(&self, name: &str) -> Result<&Kernel, Error> {
        Ok(&self.program.kernels[self.program.kernel(name)?])
    }

    /// The name in the PTX, and the size, of a `__constant__` or `__device__` variable.
    pub fn variable(&self, name: &str) -> Option<(&str, usize)> {
        let global = &self.program.globals[self.program.variable(name)?];
        Some((&global.name, global.bytes))
    }

    /// Runs a kernel with every check on. Module variables start afresh in each run.
    ///
    /// # Errors
    /// If the launch cannot start. A kernel's mistakes are not errors but [`Outcome::findings`].
    pub fn run(&self, kernel: &str, launch: &Launch, args: &mut [Arg]) -> Result<Outcome, Error> {
        let mut session = Session::new(self)?;
        let mut passed = Vec::new();
        for arg in args.iter() {
            passed.push(arg.pass(&passed, &mut session)?);
        }
        let mut outcome = session.run(kernel, launch, &passed)?;

        let ids = Vec::from_iter(passed.iter().map(Passed::buffer));
        for (index, arg) in args.iter_mut().enumerate() {
            match (arg, ids[index]) {
                (Arg::Buffer(bytes) | Arg::Output(bytes) | Arg::Partial(bytes, _), Some(id)) => {
                    bytes.copy_from_slice(session.read(id).0)
                }
                _ => outcome.unwritten[index].clear(),
            }
        }
        Ok(outcome)
    }
}

impl std::fmt::Debug for Module {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Module").field("kernels", &self.kernels()).finish_non_exhaustive()
    }
}

impl Arg<'_> {
    fn pass<'a>(
        &'a self,
        earlier: &[Passed<'a>],
        session: &mut Session,
    ) -> Result<Passed<'a>, Error> {
        let id = match self {
            Self::Value(bytes) => return Ok(Passed::Value(bytes)),
            Self::Again(index) => earlier.get(*index).and_then(Passed::buffer).ok_or_else(|| {
                Error::InvalidArguments(format!("no earlier buffer has index {index}"))
            }),
            Self::Buffer(bytes) => session.add_buffer(bytes, &[]),
            Self::Output(bytes) => {
                session.add_buffer(bytes, std::slice::from_ref(&(0..bytes.len())))
            }
            Self::Partial(bytes, is_written) => {
                session.add_buffer(bytes, &gaps(is_written, bytes.len()))
            }
        };
        id.map(Passed::Buffer)
    }
}

/// The runs of the first `len` bytes whose flag is false or missing.
fn gaps(is_written: &[bool], len: usize) -> Vec<Range<usize>> {
    let (mut gaps, mut start) = (Vec::new(), 0);
    for run in is_written[..is_written.len().min(len)].chunk_by(|a, b| a == b) {
        gaps.extend((!run[0]).then_some(start..start + run.len()));
        start += run.len();
    }
    gaps.extend((start < len).then_some(start..len));
    gaps
}
