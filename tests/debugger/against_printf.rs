//! Every kernel of the book prints its variables before each statement, and the debugger must show the same.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::convert::Infallible;

use first_kernel_clang::Clang;
use first_kernel_compilation::Request;
use first_kernel_runner::debug::{Recording, Wish};
use rayon::prelude::*;
use xtask::files;

use super::{record_with, try_record};

/// A block is stopped after some hundreds of steps.
const BUDGET: u64 = 120_000;
/// The first warp of the first block. The others would only take time.
const WATCHED: &str = "#define WATCHED (blockIdx.x + blockIdx.y + blockIdx.z == 0 \
    && threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z) < 32)\n";

/// For each line, the numbers that have just changed when the warp first comes to it.
fn variables_by_line(recording: &Recording, into: &mut BTreeMap<usize, BTreeSet<String>>) {
    let mut earlier: &[usize] = &[];
    for (step, line) in recording.steps.iter().filter_map(|step| Some((step, step.line?))) {
        into.entry(line as usize).or_insert_with(|| {
            let rows = step
                .rows
                .iter()
                .filter(|row| !earlier.contains(row))
                .map(|row| &recording.rows[*row]);
            let numbers = rows.filter(|row| row.values.iter().any(|value| number(value).is_some()));
            numbers.map(|row| row.name.clone()).collect()
        });
        earlier = &step.rows;
    }
}

fn number(text: &str) -> Option<f64> {
    text.parse().ok().or(text.parse::<bool>().ok().map(f64::from))
}

/// Each `printf` has a line of its own.
fn with_printfs(source: &str, variables: &BTreeMap<usize, BTreeSet<String>>) -> String {
    let (mut text, mut previous, mut open_brackets) = (String::from(WATCHED), "", 0);
    for (number, line) in (1..).zip(source.lines()) {
        let code = line.split("//").next().unwrap().trim();
        let continues = ["else", "}", "case", "default", "#", "__", "extern"]
            .iter()
            .any(|word| code.starts_with(word));
        let starts_a_statement =
            previous.ends_with([';', '{', '}']) && open_brackets == 0 && !continues;
        if let Some(names) = variables.get(&number).filter(|_| starts_a_statement) {
            let print =
                |name| format!("if (WATCHED) printf(\"@ {name} %.17g\\n\", (double){name}); ");
            text += &(String::from_iter(names.iter().take(6).map(print)) + "\n");
        }
        text += &format!("{line}\n");
        open_brackets += code.matches('(').count() as i32 - code.matches(')').count() as i32;
        previous = if code.is_empty() { previous } else { code };
    }
    text
}

/// Gives how many values it has compared.
fn compare(path: &str, recording: &Recording) -> usize {
    let mut compared = 0;
    for step in &recording.steps {
        let active = Vec::from_iter((0..32).filter(|lane| step.lanes >> lane & 1 != 0));
        let printed = step
            .printed
            .split_inclusive('\n')
            .filter_map(|line| line.strip_prefix("@ ")?.strip_suffix('\n')?.split_once(' '));
        for ((name, printed), &lane) in printed.zip(active.iter().cycle()) {
            let row =
                step.rows.iter().map(|row| &recording.rows[*row]).find(|row| row.name == name);
            let shown =
                &row.unwrap_or_else(|| panic!("{path}: `{name}` is not shown")).values[lane];
            if shown == "?" {
                continue;
            }
            let (value, printed) = (number(shown).unwrap(), number(printed).unwrap());
            let as_a_float = shown.parse::<f32>().is_ok_and(|value| f64::from(value) == printed);
            assert!(
                value == printed || as_a_float || value.is_nan() && printed.is_nan(),
                "{path}: `{name}` is {printed} in lane {lane}, not {shown}"
            );
            compared += 1;
        }
    }
    compared
}

#[test]
#[ignore = "needs clang"]
fn the_debugger_agrees_with_printf_on_every_kernel_of_the_book() {
    let mut paths = [files::under("kernels", ".cu"), files::under("examples", ".cu")].concat();
    paths.retain(|path| !path.starts_with("kernels/refused"));
    assert!(paths.len() > 30);
    let without_values = paths.par_iter().filter(|path| {
        let whole = with_random_photos(&files::read(path).unwrap());
        let is_a_launch = |line: &&str| line.starts_with("// launch:");
        let mut launches = Vec::from_iter(whole.lines().filter(is_a_launch).map(String::from));
        if launches.is_empty() {
            // The refusal suggests a line for each kernel.
            let advice = try_record(&whole, Wish::default()).err().unwrap();
            launches.extend(advice.lines().map(str::trim).filter(is_a_launch).map(String::from));
        }
        let code = Vec::from_iter(
            whole.lines().filter(|line| !is_a_launch(line) && !line.starts_with("// expect:")),
        )
        .join("\n");
        let record_all = |code: &str| {
            let source = format!("{code}\n{}", launches.join("\n"));
            let (clang, mut builds) = (Clang::find().unwrap(), HashMap::new());
            let mut compile = |request: &Request| {
                let key = (request.source.to_owned(), request.optimise);
                Ok::<_, Infallible>(
                    builds.entry(key).or_insert_with(|| clang.compile(request)).clone(),
                )
            };
            let record = |launch| {
                record_with(&mut compile, &source, Wish { launch, ..Wish::default() }, BUDGET)
                    .unwrap_or_else(|error| panic!("{path}: {error}"))
            };
            Vec::from_iter((0..launches.len()).map(record))
        };
        let mut variables = BTreeMap::new();
        record_all(&code).iter().for_each(|recording| variables_by_line(recording, &mut variables));
        let recordings = record_all(&with_printfs(&code, &variables));
        recordings.is_empty() || recordings.iter().any(|recording| compare(path, recording) == 0)
    });
    let without_values: Vec<_> = without_values.collect();
    assert!(without_values.is_empty(), "a launch printed nothing to compare in {without_values:?}");
}

/// The debugger's engine reads no file.
fn with_random_photos(source: &str) -> String {
    let source = source.replace("file<unsigned char>(\"dim.png\")", "random(900, 30..100)");
    source.replace("width(\"dim.png\")", "30").replace("height(\"dim.png\")", "30")
}
