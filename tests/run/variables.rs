//! Structs with pointers, and `with`, that cannot be used. Those that can are in `kernels/variables/`.

use common::{assert_has, run_file};

const KERNEL: &str = "__constant__ int steps[2];\nstruct Span { int* data; short len; };\n\
    __global__ void k(Span span) { span.data[0] = steps[span.len]; }\n";

#[test]
#[ignore = "needs NVRTC"]
fn a_line_that_does_not_fit_says_why() {
    for (rest, reason) in [
        ("(zeros(1))", "give 2 values in braces: data, len"),
        ("({1, 1})", "for `span.data`, give a buffer"),
        ("({zeros(1), 70000})", "for `span.len`, 70000 is not a whole number"),
        ("({zeros(1), 1)", "expected `,` or `}`"),
        ("({zeros(1), 1}) with stops = 1", "for `stops`, the file has no `__constant__`"),
        ("({zeros(1), 1}) with steps = [1, 2, 3]", "room for 2 elements, and was given 3"),
        ("({zeros(1), 1}) with steps = 0.5", "not a whole number"),
        ("({zeros(1), 1}) with steps = output(2)", "give a number, a list or a file"),
        ("({zeros(width(\"absent.png\")), 1})", "cannot read absent.png"),
    ] {
        let (code, text) = run_file("k.cu", format!("{KERNEL}// launch: k<<<1, 1>>>{rest}\n"), &[]);
        assert_ne!(code, 0, "{text}");
        assert_has(&text, &[reason, "k.cu:4"]);
    }
}
