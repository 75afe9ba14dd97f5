//! Advice is given for a real cost, its cure removes it, and a good kernel gets none.

use rayon::prelude::*;

use super::{kinds_of_advice, profile_of_source};

/// A kind, a body that has the cost, and the change that the help asks for.
const CURES: [(&str, &str, [&str; 2]); 8] = [
    ("uncoalesced-loads", "out[i] = in[4 * i];", ["4 * i", "i"]),
    (
        "uncoalesced-stores",
        "out[i % 32 * 32 + i / 32] = 1;",
        ["i % 32 * 32 + i / 32", "i / 32 * 32 + i % 32"],
    ),
    (
        "bank-conflicts",
        "__shared__ float s[256][16]; s[t][0] = in[i]; __syncthreads(); out[i] = s[255 - t][0];",
        ["[16]", "[17]"],
    ),
    (
        "divergence",
        "float x = in[i];\nif (i % 2) {\nfor (int k = 0; k < 99; k++) x = x * 0.5f + 1;\n} else {\nfor (int k = 0; k < 99; k++) x = 3 - x * x * 0.1f;\n}\nout[i] = x;",
        ["i % 2", "i / 32 % 2"],
    ),
    (
        "local-memory",
        "float w[8]; for (int k = 0; k < 8; k++) w[k] = in[k * 1024 + i];\nout[i] = w[i % 8];",
        [
            "out[i] = w[i % 8];",
            "for (int k = 0; k < 8; k++) x = k == i % 8 ? w[k] : x; out[i] = x;",
        ],
    ),
    (
        "contended-atomics",
        "atomicAdd(out, in[i]);",
        [
            "atomicAdd(out, in[i]);",
            "__shared__ float s; if (t == 0) s = 0; __syncthreads(); atomicAdd(&s, in[i]); __syncthreads(); if (t == 0) atomicAdd(out, s);",
        ],
    ),
    ("stray-double", "out[i] = in[i] * 0.3;", ["0.3", "0.3f"]),
    ("partial-warps", "out[i] = in[i]; // <<<64, 16>>>", ["64, 16", "32, 32"]),
];

/// A body may end with a comment that gives its own shape.
fn kernel_with(body: &str) -> String {
    let (body, shape) = body.split_once(" // ").unwrap_or((body, "<<<4, 256>>>"));
    format!(
        "// launch: k{shape}(random(8192), zeros(8192))\n\
         __global__ void k(const float* in, float* out) {{\n\
         int t = threadIdx.x; int i = blockIdx.x * blockDim.x + t; [[maybe_unused]] float x = 0;\n\
         {{\n{body}\n}}\n}}\n"
    )
}

#[test]
#[ignore = "needs NVRTC"]
fn following_each_help_removes_its_cost() {
    CURES.par_iter().for_each(|(kind, body, [old, new])| {
        let before = profile_of_source(&kernel_with(body));
        assert_eq!(kinds_of_advice(&before), [*kind], "{body}");
        let after = profile_of_source(&kernel_with(&body.replace(old, new)));
        assert_eq!(kinds_of_advice(&after), [""; 0], "{body}");
    });
}

#[test]
#[ignore = "needs NVRTC"]
fn a_tile_with_rows_of_any_even_length_is_told_to_pad_them() {
    let profile_with_rows_of = |length: u32| {
        let body = format!(
            "__shared__ float s[256][{length}]; s[t][0] = in[i]; __syncthreads(); out[i] = s[255 - t][0];"
        );
        profile_of_source(&kernel_with(&body))
    };
    [10, 12, 18, 34, 36].par_iter().for_each(|&length| {
        let before = profile_with_rows_of(length).to_string();
        assert!(before.contains("one element longer"), "{before}");
        assert_eq!(kinds_of_advice(&profile_with_rows_of(length + 1)), [""; 0], "{length}");
    });
}

#[test]
#[ignore = "needs NVRTC"]
fn an_edge_or_a_choice_is_no_cost() {
    let bodies = [
        "out[i] = in[i + 1];",
        "out[i] = in[0] * in[1023 - i];",
        "if (i < 5) out[i] = sinf(in[i]);",
        "if (t % 32 == 0) out[i / 32] = in[i / 32];",
        "double exact = in[i]; out[i] = exact * 0.3;",
        "if (i == 0) printf(\"%f\\n\", in[0]); out[i] = in[i];",
        "int y = threadIdx.y; if (t >= 6 || y >= 4) return; out[y * 6 + t] = sqrtf(in[y * 6 + t]); // <<<1, (8, 8)>>>",
        "int y = threadIdx.y; if (t < 1) out[y * 17] = in[y * 17]; // <<<1, (8, 8)>>>",
    ];
    bodies.par_iter().for_each(|body| {
        let profile = profile_of_source(&kernel_with(body));
        assert_eq!(kinds_of_advice(&profile), [""; 0], "{body}");
    });
}

#[test]
#[ignore = "needs NVRTC"]
fn a_lock_is_no_contended_sum_and_hides_none() {
    let is_contended = |body| {
        kinds_of_advice(&profile_of_source(&kernel_with(body))).contains(&"contended-atomics")
    };
    let lock = "int* lock = (int*)out;\nwhile (atomicExch(lock, 1)) {}\natomicExch(lock, 0); // <<<2, 64>>>";
    assert!(!is_contended(lock));
    assert!(is_contended("if (t == 0) atomicCAS((int*)out + 1, 0, 1);\natomicAdd(out, in[i]);"));
}
