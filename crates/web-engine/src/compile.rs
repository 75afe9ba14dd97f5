//! The page's compiler: shipped PTX, or else clang.

use std::collections::VecDeque;

use first_kernel_clang::{self as clang, Answer, Job, Step};
use first_kernel_compilation::{Compiled, Diagnostic, Error, Request};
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

pub struct Compiler<'a> {
    source: &'a str,
    shipped: Option<Shipped>,
    /// A request asks for the same jobs in the same order each time.
    outputs: VecDeque<ClangOutput>,
    has_used_clang: bool,
}

impl<'a> Compiler<'a> {
    pub fn new(source: &'a str, shipped: Option<Shipped>, outputs: Vec<ClangOutput>) -> Self {
        Self { source, shipped, outputs: outputs.into(), has_used_clang: false }
    }

    /// The inner error is the source's.
    pub fn compile(&mut self, request: &Request) -> Result<Result<Compiled, Error>, Interruption> {
        if let Some(ptx) = self.shipped_ptx(request) {
            return Ok(Ok(Compiled { ptx: ptx.into(), ..Compiled::default() }));
        }
        self.has_used_clang = true;
        let mut answers = Vec::new();
        loop {
            let job = match clang::compile(request, &answers) {
                Ok(Step::Run(job)) => job,
                Ok(Step::Done(compiled)) => return Ok(Ok(compiled)),
                Err(error @ Error::Source { .. }) => return Ok(Err(error)),
                Err(error @ Error::NotAvailable { line, .. }) => {
                    return Err(Interruption::NotAvailable { reason: error.to_string(), line });
                }
                Err(error) => return Err(Interruption::fault(error)),
            };
            let ClangOutput { ir, log } =
                self.outputs.pop_front().ok_or(Interruption::NeedsClang(job))?;
            answers.push(Answer { ir, log });
        }
    }

    fn shipped_ptx(&self, request: &Request) -> Option<&str> {
        let is_plain = request.instances.is_empty() && request.source == self.source;
        let shipped = self.shipped.as_ref().filter(|_| is_plain)?;
        if request.optimise { Some(&shipped.optimised) } else { shipped.unoptimised.as_deref() }
    }

    /// A `Compilation`.
    pub fn account(&self, diagnostics: &[Diagnostic]) -> Value {
        let by = if self.has_used_clang { "clang" } else { "shipped" };
        json!({ "by": by, "diagnostics": diagnostics, "log": Diagnostic::join(diagnostics) })
    }
}
