//! The book agrees with the files that it is made from.

use std::io::Write;

use first_kernel_host::precompiled;
use xtask::generate::{self, Generator};
use xtask::{book_check, files, outputs, recordings};

fn read(path: &str) -> Option<String> {
    if files::root().join(path).is_dir() { Some(String::new()) } else { files::read(path).ok() }
}

fn assert_none(problems: impl IntoIterator<Item = String>) {
    let problems: Vec<String> = problems.into_iter().collect();
    assert!(problems.is_empty(), "\n{}\n", problems.join("\n"));
}

fn included_files() -> Vec<String> {
    let chapters = book_check::chapters(&read);
    chapters
        .iter()
        .flat_map(|path| book_check::includes(path, &read(path).unwrap_or_default()))
        .map(|(file, _)| file)
        .collect()
}

#[test]
fn chapters_include_their_listings_and_link_to_what_exists() {
    let chapters = book_check::chapters(&read);
    assert!(!chapters.is_empty());
    assert_none(
        chapters.iter().flat_map(|chapter| book_check::problems_in_chapter(chapter, &read)),
    );
}

#[test]
fn each_kind_of_problem_is_noticed() {
    let cases = [
        ("```rust\nlet x = 1;\n```", "typed, not included"),
        ("```cpp\n{{#include ../a.cu:body}}\nint x;\n```", "typed, not included"),
        ("```console\n$ made up\n```", "typed, not included"),
        ("It took 0.25 ms.", "a time is typed"),
        ("{{#include ../b.cu}}", "b.cu, which is missing"),
        ("{{#include ../a.cu:bod}}", "no anchor `bod`"),
        ("[next](gone.md)", "`gone.md` is dead"),
        ("# A title\n[up](#another-title)", "`#another-title` is dead"),
        ("[source](../a.cu)", "`../a.cu` is dead"),
        ("`cargo run --example gone`", "no example `gone`"),
        ("# A `title`\n[up](#a-title)\n```cpp\n{{#include ../a.cu:body}}\n```\n```sh\nls\n```", ""),
    ];
    for (chapter, expected) in cases {
        let files = [("book/one.md", chapter), ("a.cu", "// ANCHOR: body\n// ANCHOR_END: body")];
        let read =
            |path: &str| files.iter().find(|file| file.0 == path).map(|file| file.1.to_owned());
        let problems = book_check::problems_in_chapter("book/one.md", &read).concat();
        assert!(
            problems.contains(expected) && problems.is_empty() == expected.is_empty(),
            "{chapter}: {problems}"
        );
    }
}

#[test]
fn the_manual_has_no_dead_links() {
    let pages = files::under("docs", ".md").into_iter().chain(["README.md".into()]);
    assert_none(
        pages.flat_map(|page| book_check::dead_links(&page, &files::read(&page).unwrap(), &read)),
    );
}

#[test]
fn every_example_output_and_quiz_is_used_by_a_chapter() {
    let included = included_files();
    // A chapter uses an example by listing it, or by showing its command or its run.
    let shown = book_check::chapters(&read)
        .into_iter()
        .chain(included.iter().filter(|path| path.starts_with("book/")).cloned());
    let prose: String = shown.filter_map(|path| read(&path)).collect();
    let examples = files::under("examples", ".rs")
        .into_iter()
        .filter(|path| path.matches('/').count() == 1 || path.ends_with("/main.rs"));
    let unused = examples.filter(|path| {
        let name = files::stem(path.trim_end_matches("/main.rs"));
        !included.iter().any(|file| file.starts_with(path.trim_end_matches("main.rs")))
            && !prose.contains(&format!("--example {name}\n"))
    });
    let others = [
        outputs::all(),
        files::under("book/quizzes", ".toml"),
        files::under("book/figures", ".svg"),
    ]
    .concat();
    assert_none(
        unused
            .chain(others.into_iter().filter(|path| !included.contains(path)))
            .map(|path| format!("no chapter uses {path}")),
    );
}

#[test]
fn a_copy_that_lacks_a_barrier_differs_from_its_listing_in_that_alone() {
    for (copy, original) in [
        ("examples/no_barrier.cu", "kernels/transpose.cu"),
        ("examples/one_barrier.cu", "kernels/matmul.cu"),
    ] {
        let original = read(original).unwrap();
        let listing = original.lines().skip_while(|line| *line != "// ANCHOR: tiled").skip(1);
        let mut expected = Vec::from_iter(listing.take_while(|line| !line.contains("ANCHOR_END")));
        let last_barrier = expected.iter().rposition(|line| line.contains("__syncthreads"));
        expected.remove(last_barrier.unwrap());
        assert!(read(copy).unwrap().trim_end().ends_with(&expected.join("\n")), "{copy}");
    }
}

#[test]
fn shipped_ptx_was_made_from_todays_kernels() {
    let kernels = files::under("kernels", ".cu")
        .into_iter()
        .filter(|kernel| !generate::READERS_KERNELS.contains(&kernel.as_str()));
    let is_stale = |kernel: &String| {
        precompiled::made_from(
            &read(&files::ptx_of(kernel)).unwrap_or_default(),
            &read(kernel).unwrap(),
        )
        .is_none()
    };
    assert_none(
        kernels
            .filter(is_stale)
            .map(|kernel| format!("{kernel} has changed: run `cargo xtask generate`")),
    );
}

/// Other commands may need NVRTC, so `cargo xtask generate --check` covers those.
#[test]
fn the_examples_print_what_the_book_shows() {
    let of_examples = outputs::all()
        .into_iter()
        .filter(|path| outputs::command_in(path).unwrap().contains("--example"));
    let stale =
        of_examples.filter(|path| outputs::fresh(path).unwrap() != files::read(path).unwrap());
    assert_none(stale.map(|path| format!("{path} is stale: run `cargo xtask generate`")));
}

#[test]
fn tables_numbers_and_plots_match_the_recordings() {
    assert_none(generate::from_recordings(&Generator { check: true, only: Vec::new() }).unwrap());
}

#[test]
fn recordings_name_their_card() {
    for (name, recording) in recordings::all().unwrap() {
        let stamps = [
            &recording.card,
            &recording.driver,
            &recording.date,
            &recording.command,
            &recording.sources_sha256,
        ];
        assert!(
            stamps.iter().all(|stamp| !stamp.is_empty()) && !recording.card.contains("simulator"),
            "{name} was never recorded"
        );
    }
    for name in recordings::stale().unwrap() {
        writeln!(
            std::io::stderr(),
            "warning: the recording `{name}` is stale; run `cargo xtask record` on a GPU"
        )
        .unwrap();
    }
}
