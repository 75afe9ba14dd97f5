//! The engine behind the live book. A request and its answer are JSON, and `web/live/engine.d.ts`
//! describes the answers.
//!
//! clang runs in another worker, so a request that needs it is answered with a job for it. The page
//! then asks again, with clang's output added.

mod compile;
mod exports;
mod judge;
mod launches;
mod photos;
mod pictures;

use std::collections::HashMap;

use first_kernel_compilation::{self as compilation, normalise};
use first_kernel_runner::Settings;
use first_kernel_runner::debug::{self, Recording, Wish};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use compile::{ClangOutput, Compiler, Interruption, Shipped};
use launches::RunResult;
use photos::Photo;
use pictures::Frame;

#[derive(Deserialize)]
struct Request {
    task: Task,
    source: String,
    shipped: Option<Shipped>,
    #[serde(default)]
    photos: HashMap<String, Photo>,
    /// For each job that this request has been answered with so far.
    outputs: Vec<ClangOutput>,
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "kebab-case")]
enum Task {
    Run { file: String, picture: Option<Frame> },
    Judge { exercise: String, solution: String },
    Debug { file: String, wish: Wish },
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "kebab-case")]
enum Answer {
    Run(RunResult),
    Judgement(Value),
    Recording(Recording),
    Refused { reason: String },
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
        Task::Run { .. } | Task::Debug { .. } => request.shipped,
        Task::Judge { .. } => request.shipped.and_then(Shipped::for_the_judge),
    };
    let mut compiler = Compiler::new(&source, shipped, request.outputs);
    let settings = launches::settings(photos::reader(request.photos));
    Ok(match request.task {
        Task::Run { file, picture } => {
            let settings = Settings { frame: picture.unwrap_or_default().into(), ..settings };
            Answer::Run(launches::run(&file, &source, compiler, settings)?)
        }
        Task::Judge { exercise, solution } => {
            Answer::Judgement(judge::judge(&exercise, &source, solution, compiler)?)
        }
        Task::Debug { file, wish } => {
            let file = compilation::Request::new(&file, &source);
            let (report, recording) =
                debug::record(&file, &mut |request| compiler.compile(request), &settings, wish)?;
            recording.map_or(
                Answer::Refused { reason: report.error.unwrap_or_default() },
                Answer::Recording,
            )
        }
    })
}
