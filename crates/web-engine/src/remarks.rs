//! Findings and profiles, with the lines that the page marks.

use first_kernel_sim::{self as sim, Profile};
use serde::Serialize;
use serde_json::{Value, json};

use first_kernel_runner::names::kebab_case;
use first_kernel_runner::profile::totals;
use first_kernel_runner::report::{Remark, Verdict};

const LARGER_BUDGET: &str = "\n  = help: if it only needs longer, download the file: `first-kernel run` has a larger budget";

#[derive(Serialize)]
pub struct Finding {
    kind: String,
    title: String,
    message: String,
    sites: Vec<Site>,
    #[serde(skip)]
    pub verdict: Verdict,
}

#[derive(Serialize)]
struct Site {
    line: u32,
    text: String,
}

impl From<Remark> for Finding {
    fn from(Remark { kind, message, verdict, .. }: Remark) -> Self {
        let heading = message.lines().next().unwrap_or_default();
        let title = heading.trim_start_matches("error: ").into();
        Self { kind, title, message, sites: Vec::new(), verdict }
    }
}

pub fn findings(findings: &[sim::Finding], file: &str) -> Vec<Finding> {
    findings.iter().map(|one| finding(one, file)).collect()
}

fn finding(finding: &sim::Finding, file: &str) -> Finding {
    let Remark { kind, mut message, verdict, .. } = Remark::from(finding);
    if finding.is_undecided {
        message += LARGER_BUDGET;
    }
    let mut sites = Vec::new();
    for site in finding.sites.iter().filter(|site| site.file == file) {
        sites.extend(site.line.map(|line| Site { line, text: site.text.clone() }));
    }
    Finding { kind, title: finding.title.clone(), message, sites, verdict }
}

/// A `Profile`.
pub fn profile(profile: &Profile, file: &str) -> Value {
    let mut rows = Vec::new();
    for row in profile.rows() {
        rows.push(json!({ "text": row.text, "isCostly": row.is_costly }));
    }
    let mut advice = Vec::new();
    for piece in profile.advice() {
        let line = piece.line.map(|index| &profile.lines[index]);
        let number = line.filter(|line| line.file == file).and_then(|line| line.number);
        advice.push(json!({ "kind": kebab_case(piece.cost), "line": number, "help": piece.help }));
    }
    let counts = totals(profile, &profile.total());
    json!({ "kernel": profile.kernel, "rows": rows, "advice": advice, "counts": counts })
}
