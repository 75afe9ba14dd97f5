//! Every build of the simulator's faulty kernels gets the report that its snapshot holds.

use first_kernel::simulator::FindingKind::{OutOfBounds, Race};
use first_kernel::simulator::{Arg, Finding, Launch, Module};

use std::collections::BTreeSet;

use common::{assert_has, every_build};
use xtask::files;

const SOURCE: &str = include_str!("../../crates/simulator/tests/kernels/faults.cu");

fn findings(module: &Module, kernel: &str) -> Vec<Finding> {
    let mut launch = Launch::new([2, 1, 1], [64, 1, 1]);
    launch.budget = 1_000_000;
    let mut input = Vec::from_iter((0..100).flat_map(i32::to_le_bytes));
    let n = 100i32.to_le_bytes();
    let mut arguments = [Arg::Buffer(&mut input), Arg::Output(&mut [0; 400]), Arg::Value(&n)];
    module.run(kernel, &launch, &mut arguments).unwrap().findings
}

/// The marked lines between the end of the previous kernel and the end of this one.
fn marked_lines(kernel: &str) -> Vec<u32> {
    let lines: Vec<&str> = SOURCE.lines().collect();
    let head =
        lines.iter().position(|line| line.starts_with(&format!("KERNEL({kernel})"))).unwrap();
    let start = lines[..head].iter().rposition(|line| *line == "}").unwrap_or(2);
    (start..)
        .take_while(|&index| index <= head || lines[index] != "}")
        .filter(|&index| lines[index].ends_with("HERE"))
        .map(|index| index as u32 + 1)
        .collect()
}

/// What a report says, less its layout and its count of threads, which unrolling can change.
fn gist(report: &str) -> Vec<&str> {
    let title = report.lines().next();
    let deed = report.lines().find_map(|line| line.split_once("^ ")).map(|(_, deed)| deed);
    let help = report.split_once("= help: ").map(|(_, help)| help.trim_end());
    [title, deed, help].into_iter().flatten().collect()
}

#[test]
#[ignore = "needs NVRTC 12 and 13"]
fn each_mistake_gets_one_report_at_its_line() {
    let mut failures = Vec::new();
    for (build, ptx) in every_build("faults.cu", SOURCE) {
        let module = Module::parse(&ptx).unwrap();
        assert_eq!(module.kernels().len(), SOURCE.matches("\nKERNEL(").count());
        for kernel in module.kernels().iter().map(|kernel| &kernel.name) {
            let snapshot = files::read(&format!("crates/simulator/tests/reports/{kernel}.txt"));
            let found = findings(&module, kernel);
            let text = String::from_iter(found.iter().map(Finding::to_string));
            let sites = found.iter().flat_map(|finding| &finding.sites);
            let lines = BTreeSet::from_iter(sites.filter_map(|site| site.line));
            let is_in_place = found.len() == 1 && lines.into_iter().eq(marked_lines(kernel));
            if !is_in_place || gist(&text) != gist(&snapshot.unwrap()) {
                failures.push(format!("{kernel}, {build}:\n{text}"));
            }
            assert_eq!(found, findings(&module, kernel), "a second run of {kernel} differs");
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
#[ignore = "needs NVRTC 12 and 13"]
fn two_mistakes_get_two_reports() {
    let source = "extern \"C\" __global__ void both(const int* in, int* out, int n) {\n  int i = blockIdx.x * 64 + threadIdx.x;\n\
        int value = in[i];\n  out[i / 2] = value;\n}";
    for (_, ptx) in every_build("both.cu", source) {
        let found = findings(&Module::parse(&ptx).unwrap(), "both");
        assert_eq!(
            found.iter().map(|finding| finding.kind).collect::<Vec<_>>(),
            [Race, OutOfBounds]
        );
        assert_has(&found[1].to_string(), &["--> both.cu:3", "int value = in[i];", "of `in`"]);
    }
}
