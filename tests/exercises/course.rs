//! `check --course`, on the course that appendix F shows.

use common::{Folder, assert_has, edited, first_kernel, outcome};
use xtask::files;

const COURSE: &str = "tests/exercises/course";

/// Checks a copy of the course, in which the solution is the answer, after replacing some text in one file.
fn check(file: &str, replacements: &[[&str; 2]]) -> (i32, String) {
    let folder =
        Folder::with("clamp.cu", files::read(&format!("{COURSE}/solutions/clamp.cu")).unwrap());
    for path in ["exercises.toml", "cases/clamp.toml", "hidden/clamp.toml", "solutions/clamp.cu"] {
        folder.write(path, files::read(&format!("{COURSE}/{path}")).unwrap());
    }
    // As an editor on Windows may save it.
    folder.write(
        file,
        format!("\u{feff}{}", edited(&folder.read(file), replacements).replace('\n', "\r\n")),
    );
    outcome(first_kernel().args(["check", "--course"]).arg(folder.path("")))
}

#[test]
#[ignore = "needs clang"]
fn answers_are_judged_against_the_solution() {
    assert_eq!(check("clamp.cu", &[]).0, 0);
    assert_eq!(check("cases/clamp.toml", &[]).0, 0);
    let (code, text) = check("clamp.cu", &[["fmaxf(in[i], low)", "in[i]"]]);
    assert_eq!(code, 1);
    assert_has(
        &text,
        &[
            "of `out` is -",
            "and should be 0.0",
            "thread 0 of block 0 writes it here",
            "// launch: clamp<<<",
            "hint --course",
        ],
    );
}

#[test]
#[ignore = "needs clang"]
fn a_hidden_case_fails_an_answer_and_stays_hidden() {
    let (code, text) =
        check("clamp.cu", &[["low), high);", "0.0f), 1.0f); printf(\"%f\\n\", low);"]]);
    assert_eq!(code, 1);
    assert_has(&text, &["fails a hidden one", "wrong-result"]);
    assert!(
        !text.contains("-5.0") && !text.contains("1003") && !text.contains("launch:"),
        "{text}"
    );
}

#[test]
#[ignore = "needs clang"]
fn a_fault_of_the_course_is_no_verdict_on_the_answer() {
    for (file, replacement, reason) in [
        ("exercises.toml", ["\"clamp\"", "\"../clamp\""], "cannot name an exercise"),
        ("exercises.toml", ["title", "titel"], "unknown field `titel`"),
        ("cases/clamp.toml", ["no_doubles", "no_double"], "unknown field `no_double`"),
        ("cases/clamp.toml", ["size = ", "sise = "], "the launch line has no `sise`"),
        ("cases/clamp.toml", ["output(3), 3,", "output(3),"], "takes 5 arguments"),
        ("cases/clamp.toml", ["[0, 0.5, 1]", "[0, 0.5, 2]"], "solutions/clamp.cu fails the case"),
        ("hidden/clamp.toml", ["[-5, -1]", "[-5]"], "must be a list of 2"),
        ("solutions/clamp.cu", ["i < n", "i <= n"], "out-of-bounds"),
        ("solutions/clamp.cu", ["fminf", "fmnif"], "cannot compile solutions/clamp.cu"),
    ] {
        let (code, text) = check(file, &[replacement]);
        assert_eq!(code, 2, "{text}");
        assert_has(&text, &[reason]);
    }
}
