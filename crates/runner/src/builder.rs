//! What a run asks of its compiler.

use std::collections::HashMap;

use first_kernel_compilation::{Compiled, Diagnostic, Error, Request};
use first_kernel_cuda_source::kernels::Kernel;
use first_kernel_cuda_source::launches::HostLaunch;
use first_kernel_types::{Layout, signatures_in};

use super::description::{Argument, Constants, DataFile, Description, Line, Literal, Recipe};
use super::report::Refusal;
use super::{constants, templates};

/// If the constants do not compile together, this many are tried alone.
const MOST_RETRIES: usize = 8;

/// A compiler. The outer error is its own, and interrupts the run: the page's must wait for clang.
pub type Compile<'a, Interruption> =
    dyn FnMut(&Request) -> Result<Result<Compiled, Error>, Interruption> + 'a;

pub enum Stop<Interruption> {
    Refused(Refusal),
    Interrupted(Interruption),
}

impl<Interruption> From<Refusal> for Stop<Interruption> {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal)
    }
}

pub struct Builder<'a, 'c, Interruption> {
    pub file: Request<'a>,
    pub compile: &'a mut Compile<'c, Interruption>,
}

impl<I> Builder<'_, '_, I> {
    /// If only the instances that the lines name keep the file from compiling, this gives their
    /// error, and a program without them to draw advice from.
    pub fn optimised_build(
        &mut self,
        lines: &[Line],
        kernels: &[Kernel],
        launches: &[HostLaunch],
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Result<(Compiled, Option<Refusal>), Stop<I>> {
        let named = templates::named(lines);
        let guesses = templates::needed_for_advice(kernels, lines);
        let launched = templates::as_launched(&guesses, launches);
        let attempts = [launched, guesses, Vec::new()].map(|more| [&named[..], &more].concat());
        let refusal = match self.first_that_compiles(attempts.into())? {
            Ok(compiled) => {
                diagnostics.clone_from(&compiled.warnings);
                return Ok((compiled, None));
            }
            Err(Error::Source { report, diagnostics: errors }) => {
                *diagnostics = errors;
                Refusal::mistake(report)
            }
            Err(error) => return Err(Refusal::cannot_tell(error).into()),
        };
        let guesses = templates::guessed(kernels);
        if !named.is_empty()
            && let Ok(compiled) =
                self.first_that_compiles(vec![templates::as_launched(&guesses, launches), guesses])?
        {
            return Ok((compiled, Some(refusal)));
        }
        Err(refusal.into())
    }

    /// Each attempt is a list of instances. The error is the last one's.
    fn first_that_compiles(
        &mut self,
        mut attempts: Vec<Vec<String>>,
    ) -> Result<Result<Compiled, Error>, Stop<I>> {
        attempts.dedup();
        let last = attempts.pop().unwrap_or_default();
        for instances in &attempts {
            if let Ok(compiled) = self.build(&Request { instances, ..self.file })? {
                return Ok(Ok(compiled));
            }
        }
        self.build(&Request { instances: &last, ..self.file })
    }

    /// Its PTX has the sources attached.
    pub fn checking_build(
        &mut self,
        instances: &[String],
    ) -> Result<Result<Compiled, Error>, Stop<I>> {
        let request = Request { instances, optimise: false, ..self.file };
        let attach =
            |compiled: Compiled| Compiled { ptx: request.with_sources(&compiled.ptx), ..compiled };
        Ok(self.build(&request)?.map(attach))
    }

    /// Those of the names that the compiler knows as constants.
    pub fn constants(&mut self, names: Vec<String>, is_rust: bool) -> Result<Constants, Stop<I>> {
        if let Some(values) = self.evaluate(&names, is_rust)? {
            return Ok(names.into_iter().zip(values).collect());
        }
        let mut known = Constants::new();
        for name in names.chunks(1).take(MOST_RETRIES).filter(|_| names.len() > 1) {
            known.extend(self.evaluate(name, is_rust)?.map(|value| (name[0].clone(), value[0])));
        }
        Ok(known)
    }

    /// `None` unless every expression is a constant.
    pub fn evaluate(
        &mut self,
        expressions: &[String],
        is_rust: bool,
    ) -> Result<Option<Vec<Literal>>, Stop<I>> {
        if expressions.is_empty() {
            return Ok(Some(Vec::new()));
        }
        let source = constants::with_kernel(self.file.source, expressions, is_rust);
        let request = Request { source: &source, ..self.file };
        let compiled = self.build(&request)?.ok();
        Ok(compiled.and_then(|built| {
            constants::values(&request.with_sources(&built.ptx), expressions.len())
        }))
    }

    /// Asks the compiler about each of the file's own types that a line names.
    pub fn types(
        &mut self,
        descriptions: &[Description],
    ) -> Result<HashMap<String, Layout>, Stop<I>> {
        const KERNEL: &str = "first_kernel_type";
        let mut types = HashMap::new();
        for argument in descriptions.iter().flat_map(Description::all_arguments) {
            let (Argument::New(Recipe { element: Some(name), .. })
            | Argument::File(DataFile { element: Some(name), .. })) = argument
            else {
                continue;
            };
            if types.contains_key(name) || Layout::built_in(name).is_some() {
                continue;
            }
            let source = format!(
                "{}\n\nextern \"C\" __global__ void {KERNEL}({name}* p, unsigned* n) {{ *n = sizeof(*p); }}\n",
                self.file.source
            );
            let compiled = self.build(&Request { source: &source, ..self.file })?;
            let parameters =
                compiled.ok().and_then(|built| signatures_in(&built.ptx).remove(KERNEL));
            let pointer =
                parameters.into_iter().flatten().next().filter(|one| one.indirections == 1);
            // The plan is refused at this line, so no later type matters.
            let Some(layout) = pointer.and_then(|pointer| pointer.layout) else { break };
            types.insert(name.clone(), layout);
        }
        Ok(types)
    }

    fn build(&mut self, request: &Request) -> Result<Result<Compiled, Error>, Stop<I>> {
        (self.compile)(request).map_err(Stop::Interrupted)
    }
}
