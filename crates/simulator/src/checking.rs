//! How a launch of the checking build adds to the same launch of the optimised build.
//!
//! The checking build is unoptimised, so it still has the mistakes that an optimiser erases.

use std::collections::BTreeSet;

use first_kernel_words::commas;

use crate::{Access, AccessKind, Finding, FindingKind, Kernel, Launch, Outcome, Parameter, Target};

/// The instructions that the checking build may add to a run, beyond doubling it. They take about
/// half a second.
pub const ALLOWANCE: u64 = 20_000_000;

/// Whether two builds of a kernel take the same arguments. On Windows, the compilers give `long`
/// different sizes.
pub fn take_the_same(a: &Kernel, b: &Kernel) -> bool {
    let sizes = |parameter: &Parameter| {
        let layout = parameter.declared.as_ref().and_then(|declared| declared.layout.as_ref());
        (parameter.bytes, layout.map(|layout| layout.bytes))
    };
    let agree = |(a, b)| match (sizes(a), sizes(b)) {
        ((a, Some(a_element)), (b, Some(b_element))) => (a, a_element) == (b, b_element),
        ((a, _), (b, _)) => a == b,
    };
    a.parameters.len() == b.parameters.len() && a.parameters.iter().zip(&b.parameters).all(agree)
}

/// The checking build's kernel for one of the optimised build's, if it takes the same arguments.
pub fn namesake<'a>(kernels: &'a [Kernel], optimised: &Kernel) -> Option<&'a Kernel> {
    // The compilers give a `static` kernel different symbols.
    let name = crate::names::launch_name(&optimised.name);
    let by_name = || kernels.iter().find(|one| crate::names::launch_name(&one.name) == name);
    let found = kernels.iter().find(|one| one.name == optimised.name).or_else(by_name);
    found.filter(|one| take_the_same(one, optimised))
}

/// `launch` for the checking build. It may cost what the optimised build's did, and `allowance`.
pub fn launch(launch: Launch, optimised: &Outcome, allowance: u64) -> Launch {
    let total_budget = optimised.instructions / 2 + allowance;
    Launch { budget: total_budget, total_budget, profile: false, ..launch }
}

/// How far a launch of the checking build came, as in "after 3 of 10 blocks", unless it finished.
pub fn early_stop(checking: &Outcome, launch: &Launch) -> Option<String> {
    checking.findings.iter().find(|finding| is_a_limit(finding))?;
    let blocks = launch.blocks();
    Some(match blocks - checking.blocks_not_run - 1 {
        0 => "in the first block".into(),
        finished => format!("after {} of {} blocks", commas(finished), commas(blocks)),
    })
}

/// Leaves in `checking` the findings that should replace those of `optimised`. That is none, unless
/// the first mistake is one that the optimiser has hidden or moved.
pub fn keep_what_is_new(checking: &mut Outcome, optimised: &Outcome) {
    let is_known = |finding: &Finding| {
        optimised
            .findings
            .iter()
            .any(|one| one.kind == finding.kind && lines(one) == lines(finding))
    };
    checking.findings.retain(|finding| is_known(finding) || is_reliable(finding, optimised));
    if checking.findings.first().is_some_and(is_known) {
        checking.findings.clear();
    }
}

fn is_a_limit(finding: &Finding) -> bool {
    finding.is_undecided
        || matches!(finding.kind, FindingKind::NotSimulated | FindingKind::StackOverflow)
}

/// The simulator recognises legal races, such as a test before `atomicMax`, only in optimised code.
/// So a race counts only if an optimiser could erase it: its accesses are plain, and shared.
fn is_reliable(finding: &Finding, optimised: &Outcome) -> bool {
    if finding.kind != FindingKind::Race {
        return !is_a_limit(finding);
    }
    let is_erasable = |access: &Access| {
        matches!(access.target, Some(Target::Shared(_))) && access.kind != AccessKind::Atomic
    };
    let is_legal = |warning: &Finding| {
        warning.kind == FindingKind::BenignRace && !lines(warning).is_disjoint(&lines(finding))
    };
    finding.sites.iter().filter_map(|site| site.access.as_ref()).all(is_erasable)
        && !optimised.warnings.iter().any(is_legal)
}

fn lines(finding: &Finding) -> BTreeSet<Option<u32>> {
    finding.sites.iter().map(|site| site.line).collect()
}
