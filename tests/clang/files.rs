//! Every file with launch lines, run with NVRTC's code and with that of clang.

use std::cell::OnceCell;
use std::collections::BTreeSet;

use first_kernel_clang::Clang;
use first_kernel_compilation::{Error, Request};
use first_kernel_nvrtc::Nvrtc;
use first_kernel_runner::Settings;
use first_kernel_runner::buffer::Buffer;
use first_kernel_runner::report::{LaunchReport, Remark, Report, Verdict};
use first_kernel_sim::{Advice, DEFAULT_BUDGET, Profile};

use super::agreement::{self, difference, difference_in_floats};

/// What makes a file "not available in the page", and the words that the refusal has.
const NOT_AVAILABLE: [(&str, &str); 5] = [
    ("<cuda/atomic>", "cuda/atomic"),
    ("#include <cub/b", "CUB"),
    ("#include <cub/cub", "CUB"),
    ("cuda_pipeline.h", "cuda_pipeline.h"),
    ("tex1Dfetch", "tex1Dfetch"),
];

/// The profile's counts that a lesson rests on.
const COUNTS: [&str; 10] = [
    "global_load_requests",
    "global_load_sectors",
    "global_store_requests",
    "global_store_sectors",
    "shared_load_requests",
    "shared_load_conflicts",
    "shared_store_requests",
    "shared_store_conflicts",
    "local_load_bytes",
    "global_atomics",
];
/// These may differ by this part, since each compiler simplifies in its own way.
const ROUGH_COUNTS: [&str; 2] = ["f32_operations", "f64_operations"];
const ROUGHNESS: f64 = 0.2;
/// These print in both arms of a branch, and a compiler may put either arm first.
const PRINT_IN_ANY_ORDER: [&str; 2] =
    ["examples/even_odd.cu", "tests/run/kernels/printf_in_both_arms.cu"];
/// Its pixels are truncated results of `sinf` and `atan2f`, which each compiler has its own code for.
const DRAWN_WITH_LIBRARY_MATHS: &str = "examples/flower.cu";

#[test]
#[ignore = "needs NVRTC and clang"]
fn every_file_with_launches_gives_the_same_with_clang() {
    let mut sources = agreement::sources();
    // A page has one file, and no setting for the budget. `kernels` compares these.
    sources.retain(|(_, source)| agreement::has_launches(source) && !needs_the_command(source));
    agreement::assert_no_differences(&sources, differences);
}

pub fn needs_the_command(source: &str) -> bool {
    source.contains("#include \"parts/") || source.contains("FIRST_KERNEL_BUDGET")
}

/// The words that the page must refuse the source with, if it is to.
pub fn refusal(source: &str) -> Option<&'static str> {
    NOT_AVAILABLE.iter().find(|(text, _)| source.contains(text)).map(|(_, words)| *words)
}

fn differences(path: &str, source: &str) -> Vec<String> {
    let settings =
        Settings { budget: DEFAULT_BUDGET / 6, wants_profile: true, ..Settings::default() };
    let checking = OnceCell::new();
    let run = |compile: fn(&Request) -> Result<_, Error>| {
        let mut compile = |request: &Request| match request.optimise.then(|| compile(request)) {
            None => Ok(checking.get_or_init(|| Clang::find()?.compile(request)).clone()),
            Some(result @ (Ok(_) | Err(Error::Source { .. }))) => Ok(result),
            Some(Err(error)) => Err(error),
        };
        first_kernel_runner::run(&Request::new(path, source), &mut compile, None, &settings)
    };
    let page = match (run(|request| Clang::find()?.compile(request)), refusal(source)) {
        (Ok(report), None) => report,
        (Err(Error::NotAvailable { feature, line: Some(_) }), Some(words))
            if feature.contains(words) =>
        {
            return Vec::new();
        }
        (Ok(_), Some(words)) => return vec![format!("clang should lack {words}")],
        (Err(error), _) => return vec![error.to_string()],
    };
    let nvrtc = run(|request| Nvrtc::find()?.compile(request)).unwrap();

    let mut found = Vec::from_iter(difference("verdict", nvrtc.verdict, page.verdict));
    if nvrtc.error.is_some() != page.error.is_some() {
        found.push(format!("errors: {:?} and {:?}", nvrtc.error, page.error));
    }
    for (nvrtc, page) in pairs(&nvrtc.launches, &page.launches, &mut found) {
        found.extend(differences_in_launch(nvrtc, page, PRINT_IN_ANY_ORDER.contains(&path)));
    }
    // After a mistake, what a buffer holds depends on the order of the accesses.
    if path == DRAWN_WITH_LIBRARY_MATHS {
        let mut levels = nvrtc.buffers[0].bytes.iter().zip(&page.buffers[0].bytes);
        found.extend(
            levels
                .position(|(a, b)| a.abs_diff(*b) > 1)
                .map(|byte| format!("byte {byte} differs by more than one level")),
        );
    } else if nvrtc.verdict == Verdict::Clean {
        let has_junk = source.contains("// test bits may differ") && source.contains("undefined");
        for (nvrtc, page) in pairs(&nvrtc.buffers, &page.buffers, &mut found) {
            // Bytes that a union never sets go to a scratch buffer, and only what comes of it counts.
            if !has_junk || nvrtc.blueprint.name == "out" {
                found.extend(difference_in_buffer(nvrtc, page));
            }
        }
        for (nvrtc, page) in pairs(profiles(&nvrtc), profiles(&page), &mut found) {
            found.extend(differences_in_profile(nvrtc, page, !path.starts_with("tests/")));
        }
    }
    found
}

fn profiles(report: &Report) -> &[Profile] {
    report.profile.as_ref().map_or(&[], |all| &all.kernels)
}

fn pairs<'a, T>(nvrtc: &'a [T], page: &'a [T], found: &mut Vec<String>) -> Vec<(&'a T, &'a T)> {
    found.extend(difference("a list's length", nvrtc.len(), page.len()));
    nvrtc.iter().zip(page).collect()
}

fn differences_in_launch(
    nvrtc: &LaunchReport,
    page: &LaunchReport,
    is_unordered: bool,
) -> Vec<String> {
    let [one, other] = [nvrtc, page].map(|launch| {
        let mut lines = Vec::from_iter(launch.printed.split_inclusive('\n'));
        if is_unordered {
            lines.sort();
        }
        lines
    });
    let mut found = Vec::from_iter(difference("printed", one, other));
    let [nvrtc, page] = [nvrtc, page].map(|launch| {
        let message = |remark: &Remark| remark.message.clone() + "\n";
        String::from_iter(launch.findings.iter().chain(&launch.warnings).map(message))
    });
    if gist(&nvrtc) != gist(&page) {
        found.push(format!("NVRTC's findings:\n{nvrtc}\nclang's:\n{page}"));
    }
    found
}

/// The titles, the quoted lines and the help. Which element comes first, and so how many threads
/// follow, depends on how a loop was unrolled.
fn gist(reports: &str) -> Vec<&str> {
    let is_detail =
        |line: &&str| ["|", "= note"].iter().any(|mark| line.trim_start().starts_with(mark));
    reports.lines().filter(|line| !is_detail(line)).collect()
}

fn difference_in_buffer(nvrtc: &Buffer, page: &Buffer) -> Option<String> {
    let (name, layout) = (&nvrtc.blueprint.name, &nvrtc.blueprint.layout);
    let shape = |buffer: &Buffer| {
        (
            buffer.blueprint.layout.bytes,
            buffer.blueprint.layout.fields.clone(),
            buffer.unwritten_elements(),
        )
    };
    if let Some(unlike) = difference(name, shape(nvrtc), shape(page)) {
        return Some(unlike);
    }
    let places = || {
        (0..nvrtc.blueprint.len)
            .flat_map(|element| layout.fields.iter().map(move |field| (element, field)))
    };
    let in_integers =
        places().filter(|(_, field)| !field.number.is_float()).find_map(|(element, field)| {
            let [a, b] = [nvrtc, page].map(|buffer| &buffer.bytes[buffer.place(element, field)]);
            (a != b).then(|| format!("{name}[{element}]: NVRTC gives {a:?}, and clang {b:?}"))
        });
    let floats = |buffer: &Buffer| {
        let own = places().filter(|(_, field)| field.number.is_float());
        Vec::from_iter(own.map(|(element, field)| {
            buffer.value(element, field).map_or(f64::NAN, |value| value.real())
        }))
    };
    in_integers.or_else(|| difference_in_floats(name, &floats(nvrtc), &floats(page)))
}

fn differences_in_profile(nvrtc: &Profile, page: &Profile, is_the_books: bool) -> Vec<String> {
    let kernel = &nvrtc.kernel;
    let advice = |profile: &Profile| {
        // Outside the book, the kinds of cost must agree.
        let piece = |Advice { cost, line, help, .. }| match is_the_books {
            true => format!("{cost:?} at {:?}: {help}", line.map(|at| profile.lines[at].number)),
            false => format!("{cost:?}"),
        };
        BTreeSet::from_iter(profile.advice().into_iter().map(piece))
    };
    let mut found = Vec::from_iter(difference(kernel, advice(nvrtc), advice(page)));
    let counts = [nvrtc, page].map(|profile| serde_json::json!(profile.total()));
    for count in COUNTS.iter().chain(&ROUGH_COUNTS).filter(|_| is_the_books) {
        let [a, b] = counts.each_ref().map(|all| all[count].as_f64().unwrap());
        if !ROUGH_COUNTS.contains(count) || (a - b).abs() > ROUGHNESS * a {
            found.extend(difference(&format!("{kernel}, {count}"), a, b));
        }
    }
    found
}
