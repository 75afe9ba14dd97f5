//! The page's compiler: shipped PTX, or else clang.

use std::collections::VecDeque;

use first_kernel_clang::{self as clang, Answer, Job, Step};
use first_kernel_compilation::{Compiled, Diagnostic, Error, Request, uses};
use serde::Deserialize;
use serde_json::{Value, json};

/// What was made of the source when the book was built.
#[derive(Deserialize)]
pub struct Shipped {
    /// By NVRTC, as for `first-kernel run`.
    optimised: String,
    /// By clang, as for `first-kernel check`. Only an exercise has it.
    judged: Option<String>,
    /// The PTX, or the feature that kept it from being made.
    checking: Result<String, String>,
}

impl Shipped {
    pub fn for_the_judge(self) -> Option<Self> {
        Some(Self { optimised: self.judged?, judged: None, checking: self.checking })
    }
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
            return Ok(ptx.map(|ptx| Compiled { ptx, ..Compiled::default() }));
        }
        self.has_used_clang = true;
        let mut answers = Vec::new();
        loop {
            let job = match clang::compile(request, &answers) {
                Ok(Step::Run(job)) => job,
                Ok(Step::Done(compiled)) => return Ok(Ok(compiled)),
                Err(error @ Error::Source { .. }) => return Ok(Err(error)),
                // A run can do without its checking build.
                Err(error) if !request.optimise => return Ok(Err(error)),
                Err(Error::NotAvailable { feature, line }) => {
                    let reason =
                        format!("{}, which is not available in the page", uses(&feature, line));
                    return Err(Interruption::NotAvailable { reason, line });
                }
                Err(error) => return Err(Interruption::fault(error)),
            };
            let ClangOutput { ir, log } =
                self.outputs.pop_front().ok_or(Interruption::NeedsClang(job))?;
            answers.push(Answer { ir, log });
        }
    }

    fn shipped_ptx(&self, request: &Request) -> Option<Result<String, Error>> {
        let is_plain = request.instances.is_empty() && request.source == self.source;
        let shipped = self.shipped.as_ref().filter(|_| is_plain)?;
        Some(match request.optimise {
            true => Ok(shipped.optimised.clone()),
            false => shipped.checking.clone().map_err(Error::not_available),
        })
    }

    /// A `Compilation`.
    pub fn account(&self, diagnostics: &[Diagnostic]) -> Value {
        let by = if self.has_used_clang { "clang" } else { "shipped" };
        json!({ "by": by, "diagnostics": diagnostics, "log": Diagnostic::join(diagnostics) })
    }
}
