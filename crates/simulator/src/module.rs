//! The safe door: run one kernel on byte slices, and get back what happened.

use std::ops::Range;
use std::sync::Arc;

use crate::checks::Observer;
use crate::instance::Instance;
use crate::job::Job;
use crate::launch::Launch;
use crate::memory::{Kind, Memory};
use crate::program::Program;
use crate::run::run;
use crate::trace::{Trace, Tracer};
use crate::{Error, Finding, Kernel, Profile, decode, names};

/// Decoded PTX. It needs no driver, so it can be used beside a real GPU.
#[derive(Clone)]
pub struct Module {
    program: Arc<Program>,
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

/// What one launch leaves in a module's variables for the next.
#[doc(hidden)]
#[derive(Clone, Debug, Default)]
pub struct Variables {
    /// Empty before the first launch.
    contents: Vec<Vec<u8>>,
    /// The arguments' buffers last for one launch, so such a pointer would dangle.
    point_to_an_argument: bool,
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

    /// Runs a kernel with every check on. Module variables start afresh in each run.
    ///
    /// # Errors
    /// If the launch cannot start. A kernel's mistakes are not errors but [`Outcome::findings`].
    pub fn run(&self, kernel: &str, launch: &Launch, args: &mut [Arg]) -> Result<Outcome, Error> {
        self.run_after(None, kernel, launch, args)
    }

    /// Like [`run`](Self::run), but the module's variables may carry on from an earlier launch.
    #[doc(hidden)]
    pub fn run_after(
        &self,
        variables: Option<&mut Variables>,
        kernel: &str,
        launch: &Launch,
        args: &mut [Arg],
    ) -> Result<Outcome, Error> {
        let kernel = self.kernel(kernel)?;
        launch.check(kernel)?;
        let mut memory = Memory::default();
        let instance = Instance::new(self.program.clone(), &mut memory)?;
        if let Some(variables) = &variables {
            variables.restore(&instance, &mut memory)?;
        }
        let mut buffers = Vec::new();
        for arg in args.iter() {
            buffers.push(upload(arg, &buffers, &mut memory)?);
        }
        let mut arguments: Vec<Vec<u8>> = (args.iter().zip(&buffers))
            .map(|(arg, base)| match arg {
                Arg::Value(bytes) => bytes.to_vec(),
                _ => base.unwrap_or_default().to_le_bytes().to_vec(),
            })
            .collect();
        check_sizes(kernel, &arguments)?;
        let bytes_of = |index: usize| Some(memory.get(buffers[index]?)?.len);
        for length in kernel.slice_lengths(|index| bytes_of(index).unwrap_or(0)) {
            arguments.push((length as u64).to_le_bytes().into());
        }

        let mut tracer = Tracer::new(launch, &self.program, kernel, &buffers);
        let job = Job {
            instance: &instance,
            kernel,
            launch: *launch,
            arguments: &arguments,
            view_bytes: &[],
        };
        let observer = (launch.trace_limit > 0).then_some(&mut tracer as &mut dyn Observer);
        let finished = run(&job, &mut memory, observer);
        if let Some(variables) = variables {
            *variables = Variables::saved(&instance, &buffers, &mut memory);
        }

        let unwritten = args.iter_mut().zip(&buffers).map(|(arg, base)| {
            match (arg, base.and_then(|base| memory.get_mut(base))) {
                (
                    Arg::Buffer(bytes) | Arg::Output(bytes) | Arg::Partial(bytes, _),
                    Some(buffer),
                ) => {
                    bytes.copy_from_slice(buffer.data());
                    buffer.written.gaps(0..buffer.len).collect()
                }
                _ => Vec::new(),
            }
        });
        Ok(Outcome {
            unwritten: unwritten.collect(),
            trace: tracer.finish(&finished.findings),
            findings: finished.findings,
            warnings: finished.warnings,
            printed: String::from_utf8_lossy(&finished.ran.printed).into(),
            instructions: finished.ran.instructions,
            blocks_not_run: finished.ran.blocks_not_run,
            profile: finished.profile,
        })
    }
}

impl std::fmt::Debug for Module {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Module").field("kernels", &self.kernels()).finish_non_exhaustive()
    }
}

impl Variables {
    fn saved(instance: &Instance, arguments: &[Option<u64>], memory: &mut Memory) -> Self {
        let mut saved = Self::default();
        for &base in &instance.variables {
            let bytes = memory.get_mut(base).map_or(Vec::new(), |buffer| buffer.data().to_vec());
            for &word in bytes.as_chunks().0 {
                let buffer = memory.nearest(u64::from_le_bytes(word));
                saved.point_to_an_argument |= buffer.is_some() && arguments.contains(&buffer);
            }
            saved.contents.push(bytes);
        }
        saved
    }

    fn restore(&self, instance: &Instance, memory: &mut Memory) -> Result<(), Error> {
        if self.point_to_an_argument {
            let what = "a `__device__` variable that points into an earlier launch's buffer";
            return Err(Error::NotSimulated(what.into()));
        }
        for (bytes, &base) in self.contents.iter().zip(&instance.variables) {
            if let Some(buffer) = memory.get_mut(base).filter(|buffer| buffer.len == bytes.len()) {
                buffer.data().copy_from_slice(bytes);
            }
        }
        Ok(())
    }
}

/// `earlier` has the address of each earlier argument that is a buffer.
fn upload(arg: &Arg, earlier: &[Option<u64>], memory: &mut Memory) -> Result<Option<u64>, Error> {
    if let Arg::Again(index) = *arg {
        let refusal = || Error::InvalidArguments(format!("no earlier buffer has index {index}"));
        return earlier.get(index).copied().flatten().map(Some).ok_or_else(refusal);
    }
    let (Arg::Buffer(bytes) | Arg::Output(bytes) | Arg::Partial(bytes, _)) = arg else {
        return Ok(None);
    };
    let (base, buffer) = memory.allocate(bytes.len(), Kind::Device)?;
    buffer.data().copy_from_slice(bytes);
    buffer.written.fill(0..bytes.len(), matches!(arg, Arg::Buffer(_)));
    if let Arg::Partial(_, flags) = arg {
        let mut start = 0;
        for run in flags[..flags.len().min(bytes.len())].chunk_by(|a, b| a == b) {
            buffer.written.fill(start..start + run.len(), run[0]);
            start += run.len();
        }
    }
    Ok(Some(base))
}

fn check_sizes(kernel: &Kernel, arguments: &[Vec<u8>]) -> Result<(), Error> {
    let (wanted, given) = (kernel.parameters.len(), arguments.len());
    if wanted != given {
        return Err(Error::InvalidArguments(format!(
            "`{}` takes {wanted}, and was given {given}",
            names::short_name(&kernel.name)
        )));
    }
    let sizes = kernel
        .parameters
        .iter()
        .zip(arguments)
        .map(|(parameter, argument)| (parameter.bytes, argument.len()));
    match sizes.enumerate().find(|(_, (wanted, given))| wanted != given) {
        Some((index, (wanted, given))) => Err(Error::InvalidArguments(format!(
            "{} takes {wanted} bytes, and was given {given}",
            kernel.parameter_label(index)
        ))),
        None => Ok(()),
    }
}
