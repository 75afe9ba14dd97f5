//! What LLVM's optimiser hides, and what it would make up without the shield.

use first_kernel_sim::{Arg, FindingKind, Launch, Module};

use super::compiler;

/// Each is the body of a kernel, with the finding that it must get on its own line.
const CASES: [(&str, Option<FindingKind>); 19] = [
    ("table[t] = t; __syncthreads(); out[t] = table[63 - t];", Some(FindingKind::InvalidPointer)),
    ("int own = 0; atomicAdd(&own, in[t]); out[t] = own;", Some(FindingKind::Trap)),
    ("float x = in[t] * 0.3f; if (x - fmaxf(x, 0) != 0 || x * x - x * x != 0) __trap();", None),
    (
        "int a[4]; for (int j = 0; j <= 4; j++) a[j] = in[j]; out[t] = a[0];",
        Some(FindingKind::OutOfBounds),
    ),
    (
        "float a[2] = {1, 2}; for (int j = 0; j < 2; j++) out[t] = a[j - 1];",
        Some(FindingKind::OutOfBounds),
    ),
    (
        "float sum; for (int j = 0; j < 4; j++) sum += in[j]; out[t] = sum;",
        Some(FindingKind::UnsetValue),
    ),
    ("int x; if (in[t] > 5) x = 1; out[t] = x;", Some(FindingKind::UnsetValue)),
    ("bool found; if (found) out[t] = 1;", Some(FindingKind::UnsetValue)),
    (
        "int a[4]; for (int j = 0; j < 4; j++) a[j] += in[j]; out[t] = a[0] + a[3];",
        Some(FindingKind::UnwrittenRead),
    ),
    ("float3 pull; pull.x += in[t]; out[t] = pull.x;", Some(FindingKind::UnwrittenRead)),
    ("__shared__ int never; out[t] = never;", Some(FindingKind::UnwrittenRead)),
    ("__shared__ int once; if (t == 0) once = 7; out[t] = once;", Some(FindingKind::Race)),
    ("while (in[0] == 0) {}", Some(FindingKind::EndlessLoop)),
    ("*(int*)nullptr = t;", Some(FindingKind::InvalidPointer)),
    (
        "__shared__ float s[300]; *(float4*)&s[4 * t + 1] = ((const float4*)in)[0]; __syncthreads(); out[t] = s[253 - 4 * t];",
        Some(FindingKind::Misaligned),
    ),
    // Only the thread that wrote it reads it.
    (
        "__shared__ int own; if (t == 0) own = in[1]; asm volatile(\"\" ::: \"memory\"); out[t] = t == 0 ? own : 0;",
        None,
    ),
    // The same test stands on both sides of a barrier.
    (
        "__shared__ int s[64]; if (t < 9) s[t] = 1; __syncthreads(); if (t < 9) out[t] = s[8 - t];",
        None,
    ),
    (
        "for (int j = 0; j < in[3]; j++) { if (t == 0) *out = j; __syncthreads(); if (*out != j) __trap(); __syncthreads(); }",
        None,
    ),
    (
        "struct { int kind; float t; } hit; hit.kind = in[t]; if (t == 5) hit.t = 1; if (t < 32) ((decltype(hit)*)out)[t] = hit;",
        None,
    ),
];

#[test]
#[ignore = "needs clang"]
fn one_build_keeps_each_mistake_and_neither_adds_one() {
    let mut source = String::from("__constant__ int table[64]; ");
    for (index, (body, _)) in CASES.iter().enumerate() {
        source += &format!(
            "extern \"C\" __global__ void k{index}(const int* in, int* __restrict__ out) "
        );
        source += &format!("{{ int t = threadIdx.x; {body} }}\n");
    }
    let [checking, optimised] = [false, true].map(|optimise| {
        Module::parse(&compiler::compiled(&compiler::request(&source, optimise)).unwrap().ptx)
            .unwrap()
    });
    let mut failures = Vec::new();
    for (index, (body, expected)) in CASES.iter().enumerate() {
        let findings_of = |module: &Module| {
            let mut input: Vec<u8> = (0..64).flat_map(i32::to_le_bytes).collect();
            let mut arguments = [Arg::Buffer(&mut input), Arg::Output(&mut [0; 256])];
            let mut launch = Launch::new([1, 1, 1], [64, 1, 1]);
            launch.budget = 100_000;
            module.run(&format!("k{index}"), &launch, &mut arguments).unwrap().findings
        };
        let findings = [findings_of(&checking), findings_of(&optimised)].concat();
        let found = findings.first().map(|finding| (finding.kind, finding.sites[0].line));
        if found != expected.map(|kind| (kind, Some(index as u32 + 1))) {
            failures.push(format!("{body}\n{found:?}"));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
#[ignore = "needs clang"]
fn a_load_in_an_arm_of_an_if_keeps_its_line() {
    for (yes, no, line) in [("in[t + 60]", "in[t]", 3), ("in[t] * 2", "in[t + 1] * 2", 5)] {
        let source = format!(
            "extern \"C\" __global__ void k(const int* in, int* out) {{ int t = threadIdx.x, v;
            if (t < 16)
                v = {yes};
            else
                v = {no};
            out[t] = v; }}"
        );
        let ptx = compiler::compiled(&compiler::request(&source, false)).unwrap().ptx;
        let mut arguments = [Arg::Buffer(&mut [0; 256]), Arg::Output(&mut [0; 256])];
        let launch = Launch::new([1, 1, 1], [64, 1, 1]);
        let outcome = Module::parse(&ptx).unwrap().run("k", &launch, &mut arguments).unwrap();
        assert_eq!(outcome.findings[0].sites[0].line, Some(line), "{source}");
    }
}

#[test]
#[ignore = "needs clang"]
fn a_loop_that_polls_past_the_cache_sees_the_change() {
    let source = "extern \"C\" __global__ void k(int* flag) {
        if (threadIdx.x == 0) while (__ldcv(flag) == 0) {}
        if (threadIdx.x == 32) atomicExch(flag, 1); }";
    let ptx = compiler::compiled(&compiler::request(source, true)).unwrap().ptx;
    let launch = Launch::new([1, 1, 1], [64, 1, 1]);
    let outcome = Module::parse(&ptx).unwrap().run("k", &launch, &mut [Arg::Buffer(&mut [0; 4])]);
    let kinds = Vec::from_iter(outcome.unwrap().findings.iter().map(|finding| finding.kind));
    assert_eq!(kinds, [FindingKind::Race]);
}
