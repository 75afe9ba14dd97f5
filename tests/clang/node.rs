//! clang, in Node.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Stdio};
use std::sync::{LazyLock, Mutex};

use common::ROOT;
use first_kernel_clang::{Answer, Step, compile};
use first_kernel_compilation::{Compiled, Error, Request};
use serde_json::{Value, json};

/// Each takes seconds to start, so a few serve all the tests.
static PROCESSES: [LazyLock<Mutex<Process>>; 2] = [LazyLock::new(start), LazyLock::new(start)];

struct Process {
    /// It ends with its input, when the tests do.
    child: Child,
    output: BufReader<ChildStdout>,
}

fn start() -> Mutex<Process> {
    // Asking for any script installs the packages.
    static INSTALLED: LazyLock<()> = LazyLock::new(|| drop(xtask::node::script("test").unwrap()));
    LazyLock::force(&INSTALLED);
    // Optimising clang itself would take V8 longer than these tests.
    let mut node = xtask::node::node();
    node.args(["--no-warnings", "--liftoff-only", "web/tests/clang-pipe.mjs"]).current_dir(ROOT);
    let mut child = node.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let output = BufReader::new(child.stdout.take().unwrap());
    Mutex::new(Process { child, output })
}

/// Takes a job, and gives its answer.
fn run(job: &Value) -> Value {
    let mut process = PROCESSES[0].try_lock().unwrap_or_else(|_| {
        PROCESSES[rayon::current_thread_index().unwrap_or(1) % 2].lock().unwrap()
    });
    let input = process.child.stdin.as_mut().unwrap();
    input.write_all(format!("{job}\n").as_bytes()).unwrap();
    let mut line = String::new();
    process.output.read_line(&mut line).unwrap();
    serde_json::from_str(&line).unwrap()
}

pub fn request(source: &str, optimise: bool) -> Request<'_> {
    Request { optimise, ..Request::new("k.cu", source) }
}

/// Also gives what clang answered on the way.
pub fn compile_with_answers(request: &Request) -> (Result<Compiled, Error>, Vec<Answer>) {
    let mut answers = Vec::new();
    loop {
        let job = match compile(request, &answers) {
            Ok(Step::Run(job)) => job,
            Ok(Step::Done(compiled)) => return (Ok(compiled), answers),
            Err(error) => return (Err(error), answers),
        };
        let answer = run(&json!({ "arguments": job.arguments, "files": job.files }));
        let text = |key: &str| answer[key].as_str().unwrap().to_owned();
        answers.push(Answer { ir: text("ir"), log: text("log") });
    }
}

/// The PTX has its sources attached.
pub fn compiled(request: &Request) -> Result<Compiled, Error> {
    let compiled = compile_with_answers(request).0?;
    Ok(Compiled { ptx: request.with_sources(&compiled.ptx), ..compiled })
}
