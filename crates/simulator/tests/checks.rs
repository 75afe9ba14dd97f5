//! Every check, on PTX that is kept beside its source, so that no compiler is needed.
//!
//! Each report is kept whole in `reports/`. `UPDATE_EXPECT=1 cargo test` writes them again.

use expect_test::expect_file;
use first_kernel_sim::{
    AccessKind, Arg, Finding, FindingKind, Launch, Module, Outcome, Target, attach_source,
};

const N: usize = 100;
const FAULTS: &str = include_str!("kernels/faults.cu");
const WARNINGS: &str = include_str!("kernels/warnings.cu");
const CORRECT: &str = include_str!("kernels/correct.cu");

fn faults() -> Module {
    Module::parse(&attach_source(include_str!("kernels/faults.ptx"), "faults.cu", FAULTS)).unwrap()
}

fn run(module: &Module, kernel: &str) -> (Outcome, Vec<i32>) {
    let mut launch = Launch::new([2, 1, 1], [64, 1, 1]);
    launch.budget = 1_000_000;
    let mut input: Vec<u8> = (0..N as i32).flat_map(i32::to_le_bytes).collect();
    let mut output = [0; 4 * N];
    let n = (N as i32).to_le_bytes();
    let mut arguments = [Arg::Buffer(&mut input), Arg::Output(&mut output), Arg::Value(&n)];
    let outcome = module.run(kernel, &launch, &mut arguments).unwrap();
    (outcome, output.as_chunks().0.iter().copied().map(i32::from_le_bytes).collect())
}

fn only_finding(kernel: &str) -> Finding {
    let mut findings = run(&faults(), kernel).0.findings;
    assert_eq!(findings.len(), 1, "{kernel}");
    findings.remove(0)
}

/// `pick` chooses the findings that each kernel must have one of. It must have no others.
fn check_reports(module: &Module, source: &str, pick: fn(&Outcome) -> &[Finding]) {
    assert_eq!(module.kernels().len(), source.matches("\nKERNEL(").count());
    for kernel in module.kernels() {
        let outcome = run(module, &kernel.name).0;
        let ([finding], 1) = (pick(&outcome), outcome.findings.len() + outcome.warnings.len())
        else {
            panic!("{}: {:#?} {:#?}", kernel.name, outcome.findings, outcome.warnings);
        };
        // A snapshot that was updated unread must still point at the right lines.
        for site in &finding.sites {
            let line = source.lines().nth(site.line.unwrap() as usize - 1).unwrap();
            assert!(line.ends_with("HERE"), "{finding}");
        }
        let path = format!("{}/tests/reports/{}.txt", env!("CARGO_MANIFEST_DIR"), kernel.name);
        expect_file![path].assert_eq(&format!("{finding}\n"));
    }
}

#[test]
fn each_mistake_gets_its_whole_report() {
    check_reports(&faults(), FAULTS, |outcome| &outcome.findings);
}

#[test]
fn each_warning_gets_its_whole_report() {
    let ptx = attach_source(include_str!("kernels/warnings.ptx"), "warnings.cu", WARNINGS);
    check_reports(&Module::parse(&ptx).unwrap(), WARNINGS, |outcome| &outcome.warnings);
}

#[test]
fn correct_kernels_pass_in_silence_with_the_right_results() {
    fn group(i: i32, size: i32) -> std::ops::Range<i32> {
        let first = i / size * size;
        first..(first + size).min(N as i32)
    }
    type Expected = fn(i32) -> i32;
    let cases: [(&str, Expected); 8] = [
        ("both_neighbours", |i| (i - 1).max(0) + if i < 99 { i + 1 } else { 0 }),
        ("tree", |i| group(i, 64).sum()),
        ("butterfly", |i| group(i, 32).sum()),
        ("swap_within_a_warp", |i| i ^ 1),
        ("shared_histogram", |i| group(i, 64).filter(|other| other % 10 == i % 10).count() as i32),
        ("one_flag", |_| 1),
        ("vectors", |i| 2 * i),
        ("recursion", |i| i * (i + 1) / 2),
    ];
    let ptx = attach_source(include_str!("kernels/correct.ptx"), "correct.cu", CORRECT);
    let module = Module::parse(&ptx).unwrap();
    assert_eq!(module.kernels().len(), cases.len());
    for (kernel, expected) in cases {
        let (outcome, out) = run(&module, kernel);
        assert_eq!([outcome.findings, outcome.warnings], [[], []], "{kernel}");
        assert_eq!(out, Vec::from_iter((0..N as i32).map(expected)), "{kernel}");
    }
}

#[test]
fn a_race_counts_each_thread_once_whatever_it_races_with() {
    // The first thread's write races with a read, and the others' with a write.
    assert_eq!(only_finding("plain_sum").threads, N as u64);
}

#[test]
fn a_finding_gives_its_buffer_element_and_access_as_data() {
    let tile = Target::Shared("tile".into());
    let cases = [
        ("no_guard", AccessKind::Read, Target::Argument(0), 100..101, 100),
        ("less_or_equal", AccessKind::Write, Target::Argument(1), 100..101, 100),
        ("left_neighbour", AccessKind::Read, Target::Argument(0), -1..0, 100),
        ("shared_overrun", AccessKind::Write, tile, 63..64, 63),
        ("constant_overrun", AccessKind::Read, Target::Variable("table".into()), 4..5, 4),
        ("misaligned", AccessKind::Read, Target::Argument(0), 1..5, 100),
    ];
    for (kernel, kind, target, elements, len) in cases {
        let access = only_finding(kernel).sites.remove(0).access.unwrap();
        let actual = (access.kind, access.target, access.elements, access.len);
        assert_eq!(actual, (kind, Some(target), elements, len), "{kernel}");
    }
    let also = only_finding("no_guard").also;
    assert_eq!((also[0].kind, &also[0].target), (AccessKind::Write, &Some(Target::Argument(1))));
    assert_eq!(only_finding("null_pointer").sites[0].access, None);
}

#[test]
fn a_race_gives_both_of_its_accesses() {
    let sites = only_finding("sync_of_the_wrong_half").sites;
    let [later, earlier] = [0, 1].map(|index| sites[index].access.as_ref().unwrap());
    assert_eq!((later.kind, earlier.kind), (AccessKind::Read, AccessKind::Write));
    assert_eq!((&later.elements, &earlier.elements), (&(16..17), &(16..17)));
}

/// Otherwise an endless loop over such a value would take hours to spend the budget.
#[test]
fn following_an_undefined_value_is_charged_to_the_budget() {
    let is_stopped = |start: &str, body: &str| {
        let ptx = format!(
            ".version 8.0
            .entry count() {{
                .reg .b32 %i, %x; .reg .pred %more; .local .align 4 .b8 spare[4];
                mov.u32 %i, 0; {start}
                again: {body}
                add.u32 %i, %i, 1; setp.lt.u32 %more, %i, 1000; @%more bra again;
                ret;
            }}"
        );
        let mut launch = Launch::new([1; 3], [32, 1, 1]);
        launch.budget = 200_000;
        let outcome = Module::parse(&ptx).unwrap().run("count", &launch, &mut []).unwrap();
        outcome.findings.iter().any(|finding| finding.kind == FindingKind::EndlessLoop)
    };
    for body in ["add.u32 %x, %x, 1;", "st.local.u32 [spare], %x;"] {
        assert!(!is_stopped("mov.u32 %x, 0;", body), "{body}");
        assert!(is_stopped("", body), "{body}");
    }
}
