//! Every file with launch lines, run by the page and by `first-kernel run`.

use std::collections::BTreeSet;

use common::{ROOT, first_kernel};
use serde_json::Value;

use super::agreement::{self, difference, difference_in_floats};
use super::node;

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

#[test]
#[ignore = "needs NVRTC and Node.js"]
fn every_file_with_launches_gives_the_same_in_the_page() {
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
    let page = node::run_in_page(path, source);
    if let Some(words) = refusal(source) {
        let is_refused = page["type"] == "not-available" && page["line"].is_number();
        let has_words = page["reason"].as_str().is_some_and(|reason| reason.contains(words));
        return Vec::from_iter((!is_refused || !has_words).then(|| format!("{page:.400}")));
    }
    if page["type"] != "run" {
        return vec![page.to_string()];
    }
    let mut command = first_kernel();
    command.current_dir(ROOT).env("FIRST_KERNEL_DEVICE", "sim");
    let output = command.args(["run", path, "--json", "--profile"]).output().unwrap();
    let nvrtc: Value = serde_json::from_slice(&output.stdout).unwrap();

    let mut found = Vec::from_iter(difference("verdict", &nvrtc["verdict"], &page["verdict"]));
    if nvrtc["error"].is_null() != page["error"].is_null() {
        found.push(format!("errors: {} and {}", nvrtc["error"], page["error"]));
    }
    for (nvrtc, page) in pairs(&nvrtc["launches"], &page["launches"], &mut found) {
        found.extend(differences_in_launch(nvrtc, page));
    }
    // After a mistake, what a buffer holds depends on the order of the accesses.
    if nvrtc["verdict"] == "clean" {
        let has_junk = source.contains("// test bits may differ") && source.contains("undefined");
        for (nvrtc, page) in pairs(&nvrtc["buffers"], &page["buffers"], &mut found) {
            // Bytes that a union never sets go to a scratch buffer, and only what comes of it counts.
            if !has_junk || nvrtc["name"] == "out" {
                found.extend(difference_in_buffer(nvrtc, page));
            }
        }
        for (nvrtc, page) in pairs(&nvrtc["profile"]["kernels"], &page["profiles"], &mut found) {
            found.extend(differences_in_profile(nvrtc, page, !path.starts_with("tests/")));
        }
    }
    found
}

fn list(array: &Value) -> &[Value] {
    array.as_array().map_or(&[], Vec::as_slice)
}

fn pairs<'a>(
    nvrtc: &'a Value,
    page: &'a Value,
    found: &mut Vec<String>,
) -> Vec<(&'a Value, &'a Value)> {
    found.extend(difference("a list's length", list(nvrtc).len(), list(page).len()));
    list(nvrtc).iter().zip(list(page)).collect()
}

fn differences_in_launch(nvrtc: &Value, page: &Value) -> Vec<String> {
    let mut found = Vec::from_iter(difference("printed", &nvrtc["printed"], &page["printed"]));
    for key in ["findings", "warnings"] {
        let messages = |launch: &Value| -> Vec<String> {
            list(&launch[key]).iter().map(|one| one["message"].as_str().unwrap().into()).collect()
        };
        let (nvrtc, page) = (messages(nvrtc).join("\n"), messages(page).join("\n"));
        if gist(&nvrtc) != gist(&page) {
            found.push(format!("NVRTC's {key}:\n{nvrtc}\nthe page's:\n{page}"));
        }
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

fn difference_in_buffer(nvrtc: &Value, page: &Value) -> Option<String> {
    let name = nvrtc["name"].as_str().unwrap();
    if nvrtc["digest"] == page["digest"] {
        return difference(name, &nvrtc["unwritten"], &page["unwritten"]);
    }
    if !list(&nvrtc["values"]).iter().any(Value::is_f64) {
        return Some(format!(
            "{name}: {:.200} and {:.200}",
            nvrtc["values"].to_string(),
            page["values"].to_string()
        ));
    }
    let numbers = |buffer: &Value| -> Vec<f64> {
        let number = |value: &Value| value.as_f64().or_else(|| value.as_str()?.parse().ok());
        list(&buffer["values"]).iter().map(|value| number(value).unwrap_or(f64::NAN)).collect()
    };
    let listed = numbers(nvrtc);
    if page["len"].as_u64().unwrap() * page["fields"].as_u64().unwrap() > listed.len() as u64 {
        return Some(format!("{name} differs, and is too long to compare number by number"));
    }
    difference_in_floats(name, &listed, &numbers(page))
}

fn differences_in_profile(nvrtc: &Value, page: &Value, is_the_books: bool) -> Vec<String> {
    let kernel = &nvrtc["kernel"];
    // Outside the book, the kinds of cost must agree.
    let piece = |one: &Value| match is_the_books {
        true => format!("{} at {}: {}", one["kind"], one["line"], one["help"]),
        false => one["kind"].to_string(),
    };
    let advice = |profile: &Value| BTreeSet::from_iter(list(&profile["advice"]).iter().map(piece));
    let mut found = Vec::from_iter(difference(&format!("{kernel}"), advice(nvrtc), advice(page)));
    if !is_the_books {
        return found;
    }
    for count in COUNTS.iter().chain(&ROUGH_COUNTS) {
        let [a, b] = [&nvrtc[count], &page["counts"][count]].map(|count| count.as_f64().unwrap());
        if !ROUGH_COUNTS.contains(count) || (a - b).abs() > ROUGHNESS * a {
            found.extend(difference(&format!("{kernel}, {count}"), a, b));
        }
    }
    found
}
