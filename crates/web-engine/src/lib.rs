//! The engine behind the live book. A request and its answer are JSON, and `web/live/engine.d.ts`
//! describes the answers.
//!
//! clang runs in another worker, so a request that needs it is answered with a job for it. The page
//! then asks again, with clang's output added.

mod compile;
mod exports;
mod judge;
mod launches;
mod pictures;

use first_kernel_compilation::normalise;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use compile::{ClangOutput, Compiler, Interruption, Shipped};
use launches::RunResult;
use pictures::Frame;

#[derive(Deserialize)]
struct Request {
    task: Task,
    source: String,
    shipped: Option<Shipped>,
    /// For each job that this request has been answered with so far.
    outputs: Vec<ClangOutput>,
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "kebab-case")]
enum Task {
    Run { file: String, picture: Option<Frame> },
    Judge { exercise: String },
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "kebab-case")]
enum Answer {
    Run(RunResult),
    Judgement(Value),
    Job { arguments: Vec<String>, files: Vec<(String, String)> },
    NotAvailable { reason: String, line: Option<u32> },
    Fault { reason: String },
}

/// Answers one request.
pub fn answer(request: &[u8]) -> String {
    let answer = carry_out(request).unwrap_or_else(|interruption| match interruption {
        Interruption::NeedsClang(job) => Answer::Job { arguments: job.arguments, files: job.files },
        Interruption::NotAvailable { reason, line } => Answer::NotAvailable { reason, line },
        Interruption::Fault(reason) => Answer::Fault { reason },
    });
    serde_json::to_string(&answer).expect("every key is a string")
}

fn carry_out(request: &[u8]) -> Result<Answer, Interruption> {
    let request: Request = serde_json::from_slice(request).map_err(Interruption::fault)?;
    let source = normalise(&request.source);
    let shipped = match request.task {
        Task::Run { .. } => request.shipped,
        Task::Judge { .. } => request.shipped.and_then(Shipped::for_the_judge),
    };
    let compiler = Compiler::new(&source, shipped, request.outputs);
    Ok(match request.task {
        Task::Run { file, picture } => {
            Answer::Run(launches::run(&file, &source, compiler, picture)?)
        }
        Task::Judge { exercise } => Answer::Judgement(judge::judge(&exercise, &source, compiler)?),
    })
}
