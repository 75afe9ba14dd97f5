//! A run's report, as the page takes it.

use first_kernel_compilation::Request;
use first_kernel_runner::buffer::Buffer;
use first_kernel_runner::image::{self, Image};
use first_kernel_runner::profile::totals;
use first_kernel_runner::report::{LaunchReport, Remark, Verdict};
use first_kernel_runner::summary::Summary;
use first_kernel_runner::{Settings, text};
use first_kernel_sim::{DEFAULT_BUDGET, Profile};
use serde::Serialize;
use serde_json::{Value, json};

use crate::compile::{Compiler, Interruption};
use crate::pictures::{self, Frame};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct RunResult {
    verdict: Verdict,
    conclusion: Option<String>,
    error: Option<String>,
    error_line: Option<usize>,
    compilation: Value,
    launches: Vec<Value>,
    buffers: Vec<Described>,
    profiles: Vec<Value>,
}

/// No `json!` here, which would give a `float` a `double`'s digits.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Described {
    #[serde(flatten)]
    summary: Summary,
    fields: usize,
    figures: String,
    excerpt: String,
    is_changed: bool,
    image: Option<Image>,
}

pub fn run(
    file: &str,
    source: &str,
    mut compiler: Compiler,
    frame: Option<Frame>,
) -> Result<RunResult, Interruption> {
    let settings = Settings {
        kernels: Vec::new(),
        // With the whole budget, a reader would wait a quarter of a minute to hear of an endless loop.
        budget: DEFAULT_BUDGET / 6,
        larger_budget:
            "press Download, and give the file to `first-kernel run`, which has a larger budget"
                .into(),
        wants_profile: true,
        frame: frame.unwrap_or_default().into(),
        wants_grids: true,
        read_file: None,
    };
    let request = Request::new(file, source);
    let report = first_kernel_runner::run(
        &request,
        &mut |request| compiler.compile(request),
        None,
        &settings,
    )?;
    let profiles = report.profile.iter().flat_map(|all| &all.kernels);
    Ok(RunResult {
        verdict: report.verdict,
        conclusion: text::conclusion(&report),
        error_line: report.error_line,
        compilation: compiler.account(&report.diagnostics),
        launches: report.launches.iter().map(|one| launch(one, file)).collect(),
        buffers: report.buffers.iter().map(buffer).collect(),
        profiles: profiles.map(|one| profile(one, file)).collect(),
        error: report.error,
    })
}

/// A `Launch`.
fn launch(launch: &LaunchReport, file: &str) -> Value {
    let findings = |all: &[Remark]| Vec::from_iter(all.iter().map(|one| finding(one, file)));
    json!({
        "line": launch.line,
        "text": launch.text,
        "kernel": launch.kernel,
        "grid": launch.grid,
        "block": launch.block,
        "printed": launch.printed,
        "findings": findings(&launch.findings),
        "warnings": findings(&launch.warnings),
        "picture": launch.grids.as_ref().map(|grids| pictures::describe(grids, launch.block)),
    })
}

/// A `Finding`.
fn finding(remark: &Remark, file: &str) -> Value {
    let own = remark.sites.iter().filter(|site| site.file == file && site.line.is_some());
    let sites = Vec::from_iter(own.map(|site| json!({ "line": site.line, "text": site.text })));
    json!({ "kind": remark.kind, "title": remark.title, "message": remark.message, "sites": sites })
}

fn buffer(buffer: &Buffer) -> Described {
    let summary = Summary::of(buffer);
    Described {
        fields: buffer.blueprint.layout.fields.len(),
        figures: text::figures(&summary),
        excerpt: summary.excerpt.clone(),
        is_changed: buffer.is_changed,
        image: buffer.blueprint.width.map(|width| image::of(buffer, width)),
        summary,
    }
}

/// A `Profile`.
fn profile(profile: &Profile, file: &str) -> Value {
    let mut rows = Vec::new();
    for row in profile.rows() {
        rows.push(json!({ "text": row.text, "isCostly": row.is_costly }));
    }
    let mut advice = Vec::new();
    for piece in profile.advice() {
        let line = piece.line.map(|index| &profile.lines[index]);
        let number = line.filter(|line| line.file == file).and_then(|line| line.number);
        advice.push(json!({ "kind": piece.cost, "line": number, "help": piece.help }));
    }
    let counts = totals(profile, &profile.total());
    json!({ "kernel": profile.kernel, "rows": rows, "advice": advice, "counts": counts })
}
