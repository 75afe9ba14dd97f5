//! The debugger's recordings, and `first-kernel trace`.

mod against_printf;
mod trace;

use std::convert::Infallible;

use first_kernel_clang::Clang;
use first_kernel_compilation::Request;
use first_kernel_runner::debug::{self, Goal, Recording, Wish};
use first_kernel_runner::{Compile, Settings};

fn try_record(source: &str, wish: Wish) -> Result<Recording, String> {
    let clang = Clang::find().unwrap();
    record_with(
        &mut |request: &Request| Ok(clang.compile(request)),
        source,
        wish,
        first_kernel_sim::DEFAULT_BUDGET,
    )
}

fn record_with(
    compile: &mut Compile<Infallible>,
    source: &str,
    wish: Wish,
    budget: u64,
) -> Result<Recording, String> {
    let settings = Settings { budget, ..Settings::default() };
    let Ok((report, recording)) =
        debug::record(&Request::new("k.cu", source), compile, &settings, wish);
    recording.ok_or(report.error.unwrap_or_default())
}

fn record(source: &str, goal: Goal) -> Recording {
    try_record(source, Wish { goal, ..Wish::default() }).unwrap()
}

/// A variable's first four lanes before a step, or `None` if it has no row.
fn lanes(recording: &Recording, step: usize, name: &str) -> Option<String> {
    let mut rows = recording.steps[step].rows.iter().map(|row| &recording.rows[*row]);
    Some(rows.find(|row| row.name == name)?.values[..4].join("|"))
}

fn steps_at(recording: &Recording, line: u32) -> Vec<usize> {
    (0..recording.steps.len()).filter(|step| recording.steps[*step].line == Some(line)).collect()
}

/// What an element holds after the last step.
fn last_value(recording: &Recording, name: &str, element: usize) -> String {
    let place = recording.memories.iter().position(|memory| memory.name == name).unwrap();
    let mut changes = recording.steps.iter().flat_map(|step| &step.changes);
    changes.rfind(|change| (change.0, change.1) == (place, element)).unwrap().2.clone()
}

#[test]
#[ignore = "needs clang"]
fn no_number_is_shown_for_a_variable_that_is_unset_or_out_of_scope() {
    let source = "__global__ void k(int* out, const int* fresh) {
        int t = threadIdx.x;
        for (int pass = 0; pass < 2; pass++) {
            int some, pair[2];
            if (pass == 0 || t == 3) { some = 7; pair[1] = 8; }
            out[t] = pass;
        }
        int junk = fresh[t];
        if (t % 2 == 0) {
            int t = 50;
            out[threadIdx.x] = t;
        }
        out[t] += 1;
    }
    // launch: k<<<1, 4>>>(output(4), output(4))";
    let recording = record(source, Goal::Start);
    let at = |line, nth: usize, name| lanes(&recording, steps_at(&recording, line)[nth], name);
    assert_eq!(at(2, 0, "t"), None);
    assert_eq!(at(6, 0, "some").unwrap(), "7|7|7|7");
    assert_eq!(at(6, 1, "some").unwrap(), "?|?|?|7");
    assert_eq!(at(6, 1, "pair[0]").unwrap(), "?|?|?|?");
    assert_eq!(at(6, 1, "pair[1]").unwrap(), "?|?|?|8");
    assert_eq!([at(8, 0, "some"), at(8, 0, "pass")], [None, None]);
    assert_eq!(at(9, 0, "junk").unwrap(), "?|?|?|?");
    assert_eq!(at(11, 0, "t").unwrap(), "50||50|");
    assert_eq!(recording.steps[steps_at(&recording, 11)[0]].lanes, 0b0101);
    assert_eq!(at(13, 0, "t").unwrap(), "0|1|2|3");
}

const RACE: &str = "__global__ void k(int* out) {
    if (threadIdx.x % 32 == 0) out[0] = 100 * blockIdx.x + threadIdx.x;
}
// launch: k<<<GRID, BLOCK>>>(output(1))";

#[test]
#[ignore = "needs clang"]
fn swapping_two_warps_or_two_blocks_changes_a_races_answer() {
    for (grid, block, usual) in [("1", "64", "32"), ("2", "32", "100")] {
        let source = RACE.replace("GRID", grid).replace("BLOCK", block);
        let ending = |swap| {
            last_value(&try_record(&source, Wish { swap, ..Wish::default() }).unwrap(), "out", 0)
        };
        assert_eq!([ending(None), ending(Some([0, 32]))], [usual, "0"]);
    }
}

#[test]
#[ignore = "needs clang"]
fn a_long_run_is_recorded_a_window_at_a_time() {
    let source = "__global__ void k(int* out, int n) {
        for (int i = blockIdx.x * 64 + threadIdx.x; i < n; i += 128)
            out[i] = i;
    }
    // launch: k<<<2, 64>>>(output(500000), 500000)";
    let recording =
        record(source, Goal::Write { memory: "out".into(), element: 400_099, after: Some(0) });
    assert_eq!((recording.block, recording.warp), (1, 1));
    assert!(
        recording.total > 7000
            && recording.steps.len() <= 1000
            && recording.memories[0].elements.len() <= 1024
    );
    let step = recording.goal.unwrap() - recording.first;
    assert_eq!(lanes(&recording, step, "i").unwrap(), "400096|400097|400098|400099");
    assert_eq!(last_value(&recording, "out", 400_099), "400099");
}

#[test]
#[ignore = "needs clang"]
fn an_endless_loop_and_wild_wishes_end_well() {
    let source = "__global__ void k(int* out) { for (int i = 0; out[0] == 0; i ^= 1) out[1] = i; }\n// launch: k<<<1, 1>>>(zeros(2))";
    let wish = Wish {
        launch: 9,
        block: u32::MAX,
        warp: 99,
        swap: Some([0, u32::MAX]),
        goal: Goal::Step { step: 1 << 31 },
    };
    let recording = try_record(source, wish).unwrap();
    assert_eq!(
        (recording.block, recording.warp, recording.goal),
        (0, 0, Some(recording.total - 1))
    );
}
