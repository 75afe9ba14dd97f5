//! `// expect:` comments that cannot be checked. Those that can are in `kernels/expect/`.

use common::{assert_has, run_file};

const KERNELS: &str = "__global__ void one(int* a) { *a = 1; }\n__global__ void two(int* a) { *a = 2; }\n\
    // launch: one<<<1, 1>>>(first = zeros(2))\n";

#[test]
#[ignore = "needs NVRTC"]
fn a_comment_that_cannot_be_checked_is_refused_with_its_line() {
    for (claim, reason) in [
        ("absent == [1]", "no buffer `absent`, only `first`"),
        ("first == [1]", "`first` has 2 elements, and the other side has 1"),
        ("first[2] == 1", "past its end"),
        ("first == [1, 0.5]", "not a whole number"),
        ("first == output(2)", "give a number, a list, a file or a buffer's name"),
        ("first == 1 within -1", "a number from 0 up"),
        ("first == 1 roughly", "expected `within`"),
        ("first == zeros(1e15)", "the other side has"),
    ] {
        let (code, text) = run_file("k.cu", format!("{KERNELS}// expect: {claim}\n"), &[]);
        assert_eq!(code, 2, "{text}");
        assert_has(&text, &[reason, "k.cu:4"]);
    }
}

#[test]
#[ignore = "needs NVRTC"]
fn only_the_comments_of_the_chosen_kernels_are_checked() {
    let source = format!(
        "{KERNELS}// expect: first[0] == 9\n// launch: two<<<1, 1>>>(second = zeros(2))\n// expect: second == [2, 0]\n// expect: second == first\n"
    );
    let (code, text) = run_file("k.cu", &source, &["--kernel", "two"]);
    assert_eq!(code, 0, "{text}");
    assert_has(&text, &["The `expect` comment holds"]);
    let (code, text) = run_file("k.cu", &source, &["--kernel", "one", "--json"]);
    assert_eq!(code, 1, "{text}");
    assert_has(&text, &["\"kind\":\"wrong-value\""]);
}
