//! The `report` example as a reader meets it. Its own unit tests cover measuring and concluding.

use assert_cmd::Command;
use common::{Folder, assert_has, expect, outcome};
use first_kernel_lessons::recording::Recording;
use serde_json::{Value, json};

fn draw(folder: &Folder, saved: impl AsRef<[u8]>) -> Command {
    folder.write("saved.json", saved);
    folder.run("report", &["--from", "saved.json"])
}

/// The book's numbers, with the value at each JSON pointer replaced.
fn edited(changes: &[(&str, Value)]) -> String {
    let mut data = Recording::shipped("report").unwrap().rest["data"].clone();
    for (pointer, value) in changes {
        *data.pointer_mut(pointer).unwrap() = value.clone();
    }
    serde_json::to_string_pretty(&data).unwrap()
}

#[track_caller]
fn assert_whole_and_self_contained(page: &str) {
    // An empty icon keeps a browser from asking for one.
    let page = &page.replace(r#"<link rel="icon" href="data:,">"#, "");
    assert_eq!(page.matches("<svg").count(), 8);
    assert_has(page, &["Where the time goes", "upload alone", "f64", "prefers-color-scheme: dark"]);
    assert_eq!(page.matches("href=").count(), page.matches("href=\"#").count());
    for unwanted in ["<script", "<link", "<img", "src=", "url(", "@import", "NaN"] {
        assert!(!page.contains(unwanted), "the page has `{unwanted}`");
    }
}

#[test]
fn it_measures_a_gpu_and_refuses_the_simulator() {
    let folder = Folder::default();
    let phrases = ["needs a real GPU", "--recorded"];
    expect(folder.run("report", &[]).env("FIRST_KERNEL_DEVICE", "sim"), false, &phrases);
    assert_eq!(folder.file_count(), 0);

    if first_kernel::is_simulator(&common::device()) {
        return common::say_skipped("measuring for a report needs a GPU");
    }
    let text = expect(&mut folder.run("report", &[]), true, &["Wrote report.html"]);
    assert_eq!(text.contains("debug build"), cfg!(debug_assertions));
    assert_whole_and_self_contained(&folder.read("report.html"));
    expect(&mut draw(&folder, folder.read("report.json")), true, &[]);
}

#[test]
fn the_books_run_is_shown_under_its_cards_name() {
    let (folder, card) = (Folder::default(), Recording::shipped("report").unwrap().card);
    expect(&mut folder.run("report", &["--recorded"]), true, &[&card, "not yours"]);
    let page = folder.read("report.html");
    assert_has(&page, &[&format!("<h1>{card}</h1>"), "not your machine"]);
    assert_whole_and_self_contained(&page);
    assert_has(&folder.read("report.json"), &["\"format\": 1,"]);

    let again = ["--from", "report.json", "--output", "my card.html"];
    expect(&mut folder.run("report", &again), true, &["my card.html"]);
    assert_eq!(folder.read("my card.html"), page);
}

#[test]
fn a_saved_report_reads_in_any_encoding() {
    let (folder, clean) = (Folder::default(), edited(&[("/card", json!("Zoë’s card"))]));
    expect(&mut draw(&folder, &clean), true, &["Zoë’s card"]);
    let page = folder.read("report.html");
    assert!(!page.contains("not your machine"));
    let windows = format!("\u{feff}{}", clean.replace('\n', "\r\n"));
    let utf16 = |bytes: fn(u16) -> [u8; 2]| windows.encode_utf16().flat_map(bytes).collect();
    for saved in [windows.clone().into_bytes(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)] {
        expect(&mut draw(&folder, saved), true, &[]);
        assert_eq!(folder.read("report.html"), page);
    }
}

#[test]
fn a_saved_reports_words_stay_words() {
    let (folder, markup) = (Folder::default(), "<img> & \u{1b}[1m");
    let skipped = json!({ "skipped": markup });
    let saved = edited(&[
        ("/card", json!(markup)),
        ("/debug_build", json!(true)),
        ("/transfers/floor", skipped.clone()),
        ("/transfers/staged", skipped),
    ]);
    let text = expect(&mut draw(&folder, saved), true, &["debug build"]);
    assert!(!text.contains('\u{1b}'));
    let page = folder.read("report.html");
    assert_has(&page, &["Skipped staged, because &lt;img&gt; &amp;", "debug build"]);
    assert_whole_and_self_contained(&page);
}

#[test]
fn a_damaged_or_newer_file_gets_one_clear_message() {
    let cases = [
        (String::new(), "not JSON"),
        (edited(&[])[..500].into(), "damaged"),
        ("<!DOCTYPE html>".into(), "looks like a page"),
        (" ".repeat(2_000_000), "too large"),
        ("[1, 2]".into(), "not a report"),
        (r#"{"format": 1}"#.into(), "missing field `card`"),
        (r#"{"format": 2}"#.into(), "format 2, which is newer"),
        (edited(&[("/sizes", json!([]))]), "`sizes`"),
        (edited(&[("/reuse/1/steps", json!(1))]), "`reuse`"),
        (edited(&[("/sizes/0/kernel/ms", json!(0))]), "not a possible time"),
        (edited(&[("/sizes/0/kernel", json!([-1, [1, 1]]))]), "not a possible time"),
        (edited(&[("/sizes/0/kernel/ms", json!("fast"))]), "damaged"),
        (edited(&[("/rated_gb_per_s", json!(-1))]), "not a possible bandwidth"),
    ];
    let folder = Folder::default();
    for (saved, reason) in cases {
        let text = expect(&mut draw(&folder, saved), false, &["cannot read saved.json", reason]);
        assert_eq!((text.lines().count(), folder.file_count()), (1, 1), "{text}");
    }
    expect(
        &mut folder.run("report", &["--from", "absent.json"]),
        false,
        &["cannot read absent.json"],
    );
}

#[test]
fn bad_flags_are_refused_before_any_measuring() {
    let folder = Folder::default();
    for output in ["absent/page.html", "numbers.json", "."] {
        let text = expect(&mut folder.run("report", &["--output", output]), false, &[output]);
        assert!(!text.contains("note: using"), "{text}");
    }
    assert_eq!(outcome(&mut folder.run("report", &["--recorded", "--from", "saved.json"])).0, 2);
    assert_eq!(folder.file_count(), 0);
}
