//! Launches that follow each other, with buffers and variables that last.

use std::ops::Range;

use crate::checks::Observer;
use crate::debug::{self, Area, Blocks, NamedArea};
use crate::instance::Instance;
use crate::job::Job;
use crate::memory::{Buffer, Kind, Memory, Written};
use crate::run::run;
use crate::trace::Tracer;
use crate::writer::LastWriter;
use crate::{Error, Finding, Kernel, Launch, Module, Outcome, Site, names, report};

type Bases = Vec<Option<u64>>;

/// A module that is loaded on a simulated card of its own.
pub struct Session {
    instance: Instance,
    memory: Memory,
}

/// A buffer of the [`Session`] that made it. It keeps its address from one launch to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct BufferId(pub(crate) u64);

impl BufferId {
    /// Where the buffer starts, for a struct that points to it.
    pub fn address(self) -> u64 {
        self.0
    }
}

/// One argument of a launch in a [`Session`].
#[derive(Clone, Copy, Debug)]
pub enum Passed<'a> {
    /// A number or a struct, as its little-endian bytes.
    Value(&'a [u8]),
    /// A buffer. It may be passed in several places.
    Buffer(BufferId),
}

/// What some of a [`Session`]'s memory held.
#[derive(Clone)]
pub struct Checkpoint(Vec<(BufferId, Vec<u8>, Written)>);

impl Session {
    /// Gives the module's variables their first values.
    ///
    /// # Errors
    /// If the card has no room for them.
    pub fn new(module: &Module) -> Result<Self, Error> {
        let mut memory = Memory::default();
        let instance = Instance::new(module.program.clone(), &mut memory)?;
        Ok(Self { instance, memory })
    }

    /// Whether one launch can leave something for the next in a `__device__` variable.
    pub fn has_variables(&self) -> bool {
        self.instance
            .program
            .globals
            .iter()
            .any(|global| !global.is_constant && names::is_readers(&global.name))
    }

    /// A buffer with these contents. Those outside the `unwritten` runs count as written.
    ///
    /// # Errors
    /// If the card has no room for it.
    pub fn add_buffer(
        &mut self,
        bytes: &[u8],
        unwritten: &[Range<usize>],
    ) -> Result<BufferId, Error> {
        let id = BufferId(self.memory.allocate(bytes.len(), Kind::Device)?.0);
        self.write(id, bytes);
        self.mark_unwritten(id, unwritten);
        Ok(id)
    }

    /// Gives a buffer its name in findings, for launches that reach it through a struct.
    pub fn label(&mut self, id: BufferId, name: &str) {
        self.buffer(id).label = Some(format!("`{name}`"));
    }

    /// Copies bytes to the start of a `__constant__` or `__device__` variable, if it has room for them.
    pub fn fill_variable(&mut self, name: &str, bytes: &[u8]) {
        let Some(index) = self.instance.program.variable(name) else { return };
        let buffer = self.buffer(BufferId(self.instance.variables[index]));
        if let Some(start) = buffer.data().get_mut(..bytes.len()) {
            start.copy_from_slice(bytes);
            buffer.version += 1;
        }
    }

    /// Makes these runs of a buffer's bytes count as uninitialised.
    pub fn mark_unwritten(&mut self, id: BufferId, runs: &[Range<usize>]) {
        for run in runs {
            self.buffer(id).written.fill(run.clone(), false);
        }
    }

    /// Replaces all of a buffer's contents.
    pub fn write(&mut self, id: BufferId, bytes: &[u8]) {
        let buffer = self.buffer(id);
        buffer.data().copy_from_slice(bytes);
        buffer.written.fill(0..bytes.len(), true);
    }

    /// A buffer's contents, and the runs of them that are still unwritten.
    pub fn read(&mut self, id: BufferId) -> (&[u8], Vec<Range<usize>>) {
        let buffer = self.buffer(id);
        let gaps = buffer.written.gaps(0..buffer.len).collect();
        (buffer.data(), gaps)
    }

    /// Saves the module's variables, and the buffers among these arguments.
    pub fn checkpoint(&mut self, arguments: &[Passed]) -> Checkpoint {
        let mut ids = Vec::from_iter(self.instance.variables.iter().copied().map(BufferId));
        ids.extend(arguments.iter().filter_map(Passed::buffer));
        let save = |id| {
            let buffer = self.buffer(id);
            (id, buffer.data().to_vec(), buffer.written.clone())
        };
        Checkpoint(ids.into_iter().map(save).collect())
    }

    /// Puts back what was saved.
    pub fn restore(&mut self, checkpoint: Checkpoint) {
        for (id, bytes, written) in checkpoint.0 {
            let buffer = self.buffer(id);
            (buffer.bytes, buffer.written) = (Box::new(bytes), written);
        }
    }

    /// Runs a kernel with every check on.
    ///
    /// # Errors
    /// If the launch cannot start. A kernel's mistakes are not errors but [`Outcome::findings`].
    pub fn run(
        &mut self,
        kernel: &str,
        launch: &Launch,
        passed: &[Passed],
    ) -> Result<Outcome, Error> {
        let program = self.instance.program.clone();
        let kernel = &program.kernels[program.kernel(kernel)?];
        let (arguments, bases) = self.arguments(kernel, launch, passed)?;
        let mut tracer = Tracer::new(launch, &program, kernel, &bases);
        let job = Job {
            instance: &self.instance,
            kernel,
            launch: *launch,
            arguments: &arguments,
            view_bytes: &[],
        };
        let observer = (launch.trace_limit > 0).then_some(&mut tracer as &mut dyn Observer);
        let finished = run(&job, &mut self.memory, observer);
        let unwritten = passed
            .iter()
            .map(|argument| argument.buffer().map_or(Vec::new(), |id| self.read(id).1));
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

    /// Runs a launch. If it writes a byte of a buffer, this gives the last write, and how many there were.
    ///
    /// # Errors
    /// As for [`run`](Self::run).
    #[doc(hidden)]
    pub fn find_writer(
        &mut self,
        kernel: &str,
        launch: &Launch,
        passed: &[Passed],
        (buffer, offset): (BufferId, usize),
    ) -> Result<Option<(Site, u64)>, Error> {
        let program = self.instance.program.clone();
        let kernel = &program.kernels[program.kernel(kernel)?];
        let arguments = &self.arguments(kernel, launch, passed)?.0;
        let job =
            Job { instance: &self.instance, kernel, launch: *launch, arguments, view_bytes: &[] };
        let mut writer =
            LastWriter { base: buffer.0, offset: offset as u64, found: None, writes: 0 };
        run(&job, &mut self.memory, Some(&mut writer));
        Ok(writer
            .found
            .map(|touch| (report::site(&job, &self.memory, &touch, "writes"), writer.writes)))
    }

    /// Runs some blocks of a launch, and gives their mistakes.
    ///
    /// # Errors
    /// As for [`run`](Self::run).
    #[doc(hidden)]
    pub fn run_blocks(
        &mut self,
        kernel: &str,
        passed: &[Passed],
        blocks: Blocks,
    ) -> Result<Vec<Finding>, Error> {
        let program = self.instance.program.clone();
        let kernel = &program.kernels[program.kernel(kernel)?];
        let arguments = &self.arguments(kernel, &blocks.launch, passed)?.0;
        let job = Job {
            instance: &self.instance,
            kernel,
            launch: blocks.launch,
            arguments,
            view_bytes: &[],
        };
        Ok(debug::run(&job, &mut self.memory, blocks))
    }

    /// The shared arrays that a kernel uses, and the module's variables.
    #[doc(hidden)]
    pub fn named_areas(&self, kernel: &str, launch: &Launch) -> Vec<NamedArea> {
        let program = &self.instance.program;
        let Ok(kernel) = program.kernel(kernel).map(|index| &program.kernels[index]) else {
            return Vec::new();
        };
        let mut areas = Vec::new();
        for (index, array) in program
            .shared
            .iter()
            .enumerate()
            .filter(|(index, _)| kernel.uses_shared.contains(index))
        {
            let (name, is_dynamic) = (program.shared_name(index, kernel).into(), index == 0);
            let bytes = if is_dynamic { launch.shared_bytes as usize } else { array.bytes };
            areas.push(NamedArea {
                area: Area::Shared(index),
                name,
                symbol: array.symbol.clone(),
                bytes,
                is_constant: false,
                is_dynamic,
            });
        }
        for (global, &base) in program.globals.iter().zip(&self.instance.variables) {
            areas.push(NamedArea {
                area: Area::Global(BufferId(base)),
                name: names::short_name(&global.name),
                symbol: global.name.clone(),
                bytes: global.bytes,
                is_constant: global.is_constant,
                is_dynamic: false,
            });
        }
        areas
    }

    /// Their bytes, and the address of each that is a buffer.
    fn arguments(
        &self,
        kernel: &Kernel,
        launch: &Launch,
        passed: &[Passed],
    ) -> Result<(Vec<Vec<u8>>, Bases), Error> {
        launch.check(kernel)?;
        let mut arguments = Vec::from_iter(passed.iter().map(|argument| match argument {
            Passed::Value(bytes) => bytes.to_vec(),
            Passed::Buffer(id) => id.0.to_le_bytes().to_vec(),
        }));
        check_sizes(kernel, &arguments)?;
        let bases = Vec::from_iter(passed.iter().map(|argument| Some(argument.buffer()?.0)));
        let bytes_of = |index: usize| Some(self.memory.get(bases[index]?)?.len);
        for length in kernel.slice_lengths(|index| bytes_of(index).unwrap_or(0)) {
            arguments.push((length as u64).to_le_bytes().into());
        }

        Ok((arguments, bases))
    }

    fn buffer(&mut self, id: BufferId) -> &mut Buffer {
        self.memory.get_mut(id.0).expect("the buffer is this session's")
    }
}

impl Passed<'_> {
    pub(crate) fn buffer(&self) -> Option<BufferId> {
        match self {
            Self::Value(_) => None,
            Self::Buffer(id) => Some(*id),
        }
    }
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
