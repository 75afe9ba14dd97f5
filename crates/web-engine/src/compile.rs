//! From a source to a module, by way of shipped PTX or clang.

use std::cell::RefCell;
use std::collections::VecDeque;

use first_kernel_clang::{self as ir, Job};
use first_kernel_compilation::{Compiled, Diagnostic, Error, Request};
use first_kernel_sim::{Module, attach_source};
use serde::Deserialize;
use serde_json::{Value, json};

/// What NVRTC made of the source when the book was built.
#[derive(Deserialize)]
pub struct Shipped {
    optimised: String,
    /// Only the judge needs this.
    unoptimised: Option<String>,
}

#[derive(Deserialize)]
pub struct ClangOutput {
    ir: String,
    log: String,
}

/// Why a request has no result.
pub enum Interruption {
    NeedsClang(Job),
    NotAvailable {
        reason: String,
        line: Option<u32>,
    },
    /// Ours, and not the reader's.
    Fault(String),
}

impl Interruption {
    pub fn fault(error: impl ToString) -> Self {
        Self::Fault(error.to_string())
    }
}

pub enum Failure {
    /// The compiler's errors.
    Source(String),
    /// The simulator refuses the PTX.
    Ptx(first_kernel_sim::Error),
    Interrupted(Interruption),
}

pub struct Program {
    pub module: Module,
    /// Each instance of a template, with its name in the PTX.
    pub instances: Vec<(String, String)>,
}

pub struct Compiler<'a> {
    source: &'a str,
    shipped: Option<Shipped>,
    /// A request asks for the same jobs in the same order each time.
    outputs: RefCell<VecDeque<ClangOutput>>,
    /// From the last time that clang's output was used.
    diagnostics: RefCell<Option<Vec<Diagnostic>>>,
}

impl<'a> Compiler<'a> {
    pub fn new(source: &'a str, shipped: Option<Shipped>, outputs: Vec<ClangOutput>) -> Self {
        Self {
            source,
            shipped,
            outputs: RefCell::new(outputs.into()),
            diagnostics: RefCell::default(),
        }
    }

    pub fn compile(
        &self,
        file_name: &str,
        instances: &[String],
        optimise: bool,
    ) -> Result<Program, Failure> {
        if let Some(ptx) = self.shipped_ptx(optimise).filter(|_| instances.is_empty()) {
            let module = Module::parse(&attach_source(ptx, file_name, self.source));
            return Ok(Program { module: module.map_err(Failure::Ptx)?, instances: Vec::new() });
        }
        let request = Request { instances, optimise, ..Request::new(file_name, self.source) };
        let compiled = self.with_clang(&request)?;
        self.diagnostics.replace(Some(compiled.warnings));
        let module = Module::parse(&request.with_sources(&compiled.ptx)).map_err(Failure::Ptx)?;
        Ok(Program { module, instances: compiled.instances })
    }

    fn with_clang(&self, request: &Request) -> Result<Compiled, Failure> {
        let mut answers = Vec::new();
        loop {
            let job = match ir::compile(request, &answers).map_err(|error| self.failure(error))? {
                ir::Step::Done(compiled) => return Ok(compiled),
                ir::Step::Run(job) => job,
            };
            let Some(ClangOutput { ir, log }) = self.outputs.borrow_mut().pop_front() else {
                return Err(Failure::Interrupted(Interruption::NeedsClang(job)));
            };
            answers.push(ir::Answer { ir, log });
        }
    }

    fn shipped_ptx(&self, optimise: bool) -> Option<&str> {
        let shipped = self.shipped.as_ref()?;
        if optimise { Some(&shipped.optimised) } else { shipped.unoptimised.as_deref() }
    }

    fn failure(&self, error: Error) -> Failure {
        let reason = error.to_string();
        match error {
            Error::Source { diagnostics, .. } => {
                self.diagnostics.replace(Some(diagnostics));
                Failure::Source(reason)
            }
            Error::NotAvailable { line, .. } => {
                Failure::Interrupted(Interruption::NotAvailable { reason, line })
            }
            Error::NotInstalled(_) | Error::Broken(_) => {
                Failure::Interrupted(Interruption::Fault(reason))
            }
        }
    }

    /// A `Compilation`.
    pub fn account(&self) -> Value {
        let diagnostics = self.diagnostics.borrow();
        let by = if diagnostics.is_some() { "clang" } else { "shipped" };
        let listed = diagnostics.as_deref().unwrap_or_default();
        json!({ "by": by, "diagnostics": listed, "log": Diagnostic::join(listed) })
    }
}
