//! Damaged PTX gives an error or a finding, never a panic or a hang.

use first_kernel_sim::{Arg, Error, Launch, Module, Outcome};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};

const SAMPLE: &str = include_str!("sample.ptx");

const AWKWARD: &[&str] = &[
    "0",
    "-1",
    "1",
    "33",
    "4294967295",
    "9223372036854775807",
    "18446744073709551615",
    "0f7FC00000",
    "1.5",
    "_",
    "%tid.x",
    "%r1",
    "%rd1",
    "%p1",
    "{",
    "}",
    "{}",
    "[]",
    "()",
    "{%r1,%r2}",
    ".pred",
    ".b8",
    ".b128",
    ".v4",
    ".shared",
    ".local",
    ".param",
    "ret;",
    "exit;",
    "bar.sync 0;",
    "é",
    "\"",
    "/*",
];

#[derive(Clone, Debug)]
enum Damage {
    DropLine(Index),
    CopyLine(Index, Index),
    Truncate(Index),
    /// Replaces a word with another from the text.
    Swap(Index, Index),
    Replace(Index, &'static str),
}

fn damage() -> impl Strategy<Value = Damage> {
    let index = any::<Index>;
    prop_oneof![
        3 => index().prop_map(Damage::DropLine),
        3 => (index(), index()).prop_map(|(from, to)| Damage::CopyLine(from, to)),
        1 => index().prop_map(Damage::Truncate),
        8 => (index(), index()).prop_map(|(from, to)| Damage::Swap(from, to)),
        8 => (index(), select(AWKWARD)).prop_map(|(at, word)| Damage::Replace(at, word)),
    ]
}

fn apply(text: String, damage: &Damage) -> String {
    let mut lines: Vec<&str> = text.split('\n').collect();
    let words: Vec<&str> = text
        .split(|c: char| !c.is_alphanumeric() && !"_$%".contains(c))
        .filter(|word| !word.is_empty())
        .chain([&text[..0]])
        .collect();
    let replace = |at: &Index, new: &str| {
        let old = at.get(&words);
        let start = old.as_ptr() as usize - text.as_ptr() as usize;
        format!("{}{new}{}", &text[..start], &text[start + old.len()..])
    };
    match damage {
        Damage::DropLine(at) => _ = lines.remove(at.index(lines.len())),
        Damage::CopyLine(from, to) => lines.insert(to.index(lines.len()), from.get::<&str>(&lines)),
        Damage::Truncate(at) => return text.chars().take(at.index(text.len() + 1)).collect(),
        Damage::Swap(from, to) => return replace(to, from.get::<&str>(&words)),
        Damage::Replace(at, word) => return replace(at, word),
    }
    lines.join("\n")
}

fn run(ptx: &str) -> Result<Outcome, Error> {
    let mut launch = Launch::new([2, 1, 1], [40, 1, 1]);
    (launch.shared_bytes, launch.budget, launch.trace_limit) = (160, 50_000, 100);
    Module::parse(ptx)?.run(
        "sample",
        &launch,
        &mut [Arg::Output(&mut [0; 320]), Arg::Value(&10i32.to_le_bytes())],
    )
}

#[test]
fn the_sample_is_sound() {
    let outcome = run(SAMPLE).unwrap();
    assert_eq!((outcome.findings, outcome.printed.lines().count()), (vec![], 2));
}

#[test]
fn what_is_not_ptx_is_refused_with_its_line() {
    let line_of = |ptx: &str| match Module::parse(ptx) {
        Err(Error::InvalidPtx { line, .. }) => line,
        other => panic!("{other:?}"),
    };
    assert_eq!(line_of(""), 1);
    assert_eq!(line_of(".version 8.0\n.entry f() {\nfrobnicate;\n}"), 3);
    assert_eq!(line_of(".version 8.0\n.entry f() {\nbra nowhere;\n}"), 3);
    assert_eq!(line_of(&format!(".version 8.0\n.entry f() {}", "{".repeat(100_000))), 2);
    assert_eq!(line_of(&format!(".version 8.0\n.global .b8 x[1] = {}", "{".repeat(100_000))), 2);
    assert!(
        Module::parse(&" ".repeat(33 << 20))
            .unwrap_err()
            .to_string()
            .contains("the limit is 33554432")
    );
}

proptest! {
    #![proptest_config(Config { cases: Config::default().cases.max(4000), rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn damage_is_reported_in_words(damages in prop::collection::vec(damage(), 1..4)) {
        let reports = match run(&damages.iter().fold(SAMPLE.to_owned(), apply)) {
            Ok(outcome) => outcome.findings.iter().map(ToString::to_string).collect(),
            Err(error) => vec![error.to_string()],
        };
        prop_assert!(reports.iter().all(|report| report.len() > 10));
    }
}
