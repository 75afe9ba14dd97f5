use first_kernel::simulator::FindingKind::{self, *};
use first_kernel::simulator::{Arg, Finding, Launch, Module};

use common::{assert_has, every_build};

const SOURCE: &str = include_str!("../../crates/simulator/tests/kernels/faults.cu");

const CASES: &[(&str, FindingKind, &[&str])] = &[
    (
        "no_guard",
        OutOfBounds,
        &[
            "thread 36 of block 1 reads element 100 of",
            "has 100 elements",
            "writes element 100",
            "27 other threads",
        ],
    ),
    ("less_or_equal", OutOfBounds, &["writes element 100", "not `i <= n`"]),
    ("left_neighbour", OutOfBounds, &["thread 0 of block 0 reads element -1"]),
    ("right_neighbour", OutOfBounds, &["thread 35 of block 1 reads element 100"]),
    ("guard_on_one_axis", OutOfBounds, &["writes element 105", "9 other threads"]),
    (
        "shared_overrun",
        OutOfBounds,
        &["element 63 of the shared array `tile`, which has 63", "1 other thread "],
    ),
    ("shared_underrun", OutOfBounds, &["element -1 of the shared array `tile`"]),
    (
        "dynamic_shared_not_sized",
        OutOfBounds,
        &["`staging`, which has 0 elements", "shared_mem_bytes"],
    ),
    ("constant_overrun", OutOfBounds, &["element 4 of `table`"]),
    ("local_overrun", OutOfBounds, &["a local array"]),
    (
        "plus_for_times",
        Race,
        &["thread 0 of block 1 writes element 65", "thread 1 of block 0 writes it too"],
    ),
    (
        "thread_index_alone",
        Race,
        &["thread 0 of block 1 writes element 0", "blockIdx.x * blockDim.x"],
    ),
    ("plain_sum", Race, &["`total`", "atomicAdd"]),
    ("missing_barrier", Race, &["`tile`", "__syncthreads()"]),
    ("missing_second_barrier", Race, &["`tile`", "__syncthreads()"]),
    ("lockstep", Race, &["`sums`", "__syncwarp()"]),
    (
        "sync_of_the_wrong_half",
        Race,
        &["thread 0 of block 0 reads element 16", "thread 16 of block 0 writes"],
    ),
    ("cleared_without_a_barrier", Race, &["atomically updates", "thread 0 of block 0 writes"]),
    ("barrier_across_blocks", Race, &["no barrier spans two blocks"]),
    ("signal_without_a_fence", Race, &["thread 0 of block 1 reads element 0"]),
    (
        "unwritten_shared",
        UnwrittenRead,
        &["element 0 of the shared array `counts`, which nothing has written"],
    ),
    ("unwritten_global", UnwrittenRead, &["99 other threads", "alloc_zeros"]),
    (
        "different_barriers",
        BarrierMismatch,
        &["with 19 other threads", "thread 20 of block 0 waits here, with 43 other"],
    ),
    (
        "mask_without_the_caller",
        BarrierMismatch,
        &["thread 16 of block 0 is not among the lanes of 0x0000ffff"],
    ),
    ("endless", EndlessLoop, &["still running after 1,000,000 instructions"]),
    (
        "endless_with_a_barrier",
        EndlessLoop,
        &["endless loop", "comes back here with nothing changed"],
    ),
    ("waits_for_a_later_block", EndlessLoop, &["no block waits for a later one"]),
    ("bottomless", StackOverflow, &["1000 calls deep"]),
    ("misaligned", Misaligned, &["16 bytes at byte 4"]),
    ("null_pointer", InvalidPointer, &["null pointer"]),
    ("failed_assertion", AssertionFailed, &["thread 60 of block 0 finds `threadIdx.x < 60` false"]),
    ("unset_variable", UnsetValue, &["has not been given a value", "reaches element 0 of"]),
    ("unset_local_array", UnwrittenRead, &["a local array", "decides a branch"]),
    ("absent_lane", UnsetValue, &["from lane 20", "thread 20 of block 0 has left"]),
    ("zero_divisor", DivisionByZero, &["thread 0 of block 0 divides by zero"]),
    ("volatile_increment", Race, &["`volatile` does not"]),
    ("tensor_cores", NotSimulated, &["not simulated: the instruction `movmatrix", "not a mistake"]),
    ("device_heap", NotSimulated, &["not simulated: the function `malloc`"]),
];

fn findings(module: &Module, kernel: &str) -> Vec<Finding> {
    let mut launch = Launch::new([2, 1, 1], [64, 1, 1]);
    launch.budget = 1_000_000;
    let (mut input, mut output) = (std::array::from_fn::<u8, 400, _>(|i| i as u8), [0; 400]);
    module
        .run(
            kernel,
            &launch,
            &mut [
                Arg::Buffer(&mut input),
                Arg::Output(&mut output),
                Arg::Value(&100i32.to_le_bytes()),
            ],
        )
        .unwrap()
        .findings
}

/// The marked lines between the end of the previous kernel and the end of this one.
fn marked_lines(kernel: &str) -> Vec<u32> {
    let lines: Vec<&str> = SOURCE.lines().collect();
    let head =
        lines.iter().position(|line| line.starts_with(&format!("KERNEL({kernel})"))).unwrap();
    let start = lines[..head].iter().rposition(|line| *line == "}").unwrap_or(2);
    (start..)
        .take_while(|&index| index <= head || lines[index] != "}")
        .filter(|&index| lines[index].ends_with("HERE"))
        .map(|index| index as u32 + 1)
        .collect()
}

#[test]
#[ignore = "needs NVRTC 12 and 13"]
fn each_mistake_gets_one_report_at_its_line() {
    assert_eq!(CASES.len(), SOURCE.matches("\nKERNEL(").count());
    let mut failures = Vec::new();
    for (build, ptx) in every_build("faults.cu", SOURCE) {
        let module = Module::parse(&ptx).unwrap();
        for (kernel, kind, phrases) in CASES {
            let found = findings(&module, kernel);
            let text: String = found.iter().map(|finding| format!("{finding}\n")).collect();
            let mut lines: Vec<u32> = found
                .iter()
                .flat_map(|finding| &finding.sites)
                .filter_map(|site| site.line)
                .collect();
            lines.sort();
            lines.dedup();
            let is_right =
                found.len() == 1 && found[0].kind == *kind && lines == marked_lines(kernel);
            if !is_right || phrases.iter().any(|phrase| !text.contains(phrase)) {
                failures.push(format!(
                    "{kernel}, {build}, should be {kind:?} with {phrases:?}:\n{text}"
                ));
            }
            assert_eq!(found, findings(&module, kernel), "a second run of {kernel} differs");
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
#[ignore = "needs NVRTC 12 and 13"]
fn two_mistakes_get_two_reports() {
    let source = "extern \"C\" __global__ void both(const int* in, int* out, int n) {\n  int i = blockIdx.x * 64 + threadIdx.x;\n\
        int value = in[i];\n  out[i / 2] = value;\n}";
    for (_, ptx) in every_build("both.cu", source) {
        let found = findings(&Module::parse(&ptx).unwrap(), "both");
        assert_eq!(
            found.iter().map(|finding| finding.kind).collect::<Vec<_>>(),
            [Race, OutOfBounds]
        );
        assert_has(&found[1].to_string(), &["--> both.cu:3", "int value = in[i];", "of `in`"]);
    }
}
