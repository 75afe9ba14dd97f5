//! A run's report, as the page takes it.

use first_kernel_compilation::Request;
use first_kernel_runner::array::ReadFile;
use first_kernel_runner::buffer::Buffer;
use first_kernel_runner::image::{self, Image};
use first_kernel_runner::profile::totals;
use first_kernel_runner::report::{LaunchReport, Remark, Verdict};
use first_kernel_runner::summary::Summary;
use first_kernel_runner::{Settings, text};
use first_kernel_sim::{DEFAULT_BUDGET, Profile, Site, side_by_side};
use serde::Serialize;
use serde_json::{Value, json};

use crate::compile::{Compiler, Interruption};
use crate::pictures;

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
    comparison: Option<String>,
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

pub fn settings(read_file: Box<ReadFile>) -> Settings {
    Settings {
        // With the whole budget, a reader would wait a quarter of a minute to hear of an endless loop.
        budget: DEFAULT_BUDGET / 6,
        larger_budget:
            "press Download, and give the file to `first-kernel run`, which has a larger budget"
                .into(),
        wants_profile: true,
        wants_grids: true,
        read_file: Some(read_file),
        ..Settings::default()
    }
}

pub fn run(
    file: &str,
    source: &str,
    mut compiler: Compiler,
    settings: Settings,
) -> Result<RunResult, Interruption> {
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
        comparison: report.profile.as_ref().and_then(|all| side_by_side(&all.kernels)),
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
    json!({ "kind": remark.kind, "title": remark.title, "message": remark.message, "sites": sites(&remark.sites, file) })
}

/// Each is a `Site`.
pub fn sites(sites: &[Site], file: &str) -> Vec<Value> {
    let describe = |site: &Site| {
        // A distant offset would lose digits as a JavaScript number.
        let offset = site
            .access
            .as_ref()
            .map(|access| access.offset)
            .filter(|offset| offset.unsigned_abs() < 1 << 53);
        json!({ "line": site.line, "text": site.text, "block": site.thread.block, "thread": site.thread.thread, "offset": offset })
    };
    sites.iter().filter(|site| site.file == file && site.line.is_some()).map(describe).collect()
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
