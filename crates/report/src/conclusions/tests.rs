use super::*;
use crate::data::{BlockSize, Reuse, Time, Transfers};

fn ms(ms: f64) -> Time {
    Time { ms, middle_half: (ms, ms) }
}

/// Made-up times for a fast card behind a slow link.
fn report() -> Report {
    let size = |elements: usize| {
        let ms = |at_largest: f64| ms(at_largest * elements as f64 / 1e7);
        Size {
            elements,
            one_core: ms(10.0),
            all_cores: ms(2.0),
            copy_in: ms(10.0),
            kernel: ms(0.15),
            float4_kernel: ms(0.13),
            copy_out: ms(5.0),
            round_trip: ms(15.0),
            mapped: Attempt::Took(ms(5.0)),
        }
    };
    let block = |(threads, time)| BlockSize { threads, kernel: ms(time), float4_kernel: ms(time) };
    let step = |(steps, cpu)| Reuse { steps, all_cores: ms(cpu), round_trip: ms(16.0) };
    let round = |(rounds, cpu)| Arithmetic {
        rounds,
        all_cores: ms(cpu),
        launch_and_wait: ms(1.0),
        round_trip: ms(16.0),
    };
    let took = |time| Attempt::Took(ms(time));
    Report {
        format: 1,
        card: "A card".into(),
        recorded: None,
        cpu_threads: 8,
        debug_build: false,
        rated_gb_per_s: Some(1000.0),
        l2_cache_bytes: 4_000_000,
        sizes: [1000, 10_000_000].map(size).into(),
        block_sizes: [(32, 0.6), (256, 0.15), (1024, 0.16)].map(block).into(),
        transfers: Transfers {
            floor: took(4.0),
            pinned: took(6.0),
            overlapped: took(4.5),
            staged: took(7.0),
        },
        sweep_elements: 10_000_000,
        reuse: [(1, 2.0), (100, 200.0)].map(step).into(),
        arithmetic_f32: [(1, 2.0), (1024, 64.0)].map(round).into(),
        arithmetic_f64: [(1, 2.0), (1024, 64.0)].map(round).into(),
    }
}

/// `change` must turn a report that says `before` into one that says `after`.
#[track_caller]
fn check(topic: Topic, before: &str, change: fn(&mut Report), after: &str) {
    let says = |report: &Report| {
        let Conclusion { headline, evidence } = topic.conclude(report);
        format!("{headline} {evidence}")
    };
    let mut report = report();
    let first = says(&report);
    change(&mut report);
    let second = says(&report);
    assert!(first.contains(before) && !first.contains(after), "{first}");
    assert!(second.contains(after) && !second.contains(before), "{second}");
}

#[test]
fn the_kernels_times_decide_what_is_said_of_it() {
    check(Topic::Time, "is copying", |r| r.sizes[1].kernel = ms(99.0), "is the kernel");
    let good = "256 threads are a good";
    check(Topic::BlockSize, good, |r| r.block_sizes[0].kernel = ms(0.1), "Prefer blocks of 32");
    let level = |r: &mut Report| r.block_sizes.iter_mut().for_each(|b| b.kernel = ms(1.0));
    check(Topic::BlockSize, good, level, "hardly matters");
    check(Topic::Bandwidth, "close to", |r| r.rated_gb_per_s = Some(4e3), "well short");
    check(Topic::Bandwidth, "close to", |r| r.l2_cache_bytes = 96_000_000, "too small");
}

#[test]
fn the_fastest_technique_is_named_and_a_skipped_one_explained() {
    let overlapped = "overlapped round trip is 3.33 times";
    let staged = |r: &mut Report| r.transfers.staged = Attempt::Took(ms(3.0));
    check(Topic::Transfers, overlapped, staged, "staged round trip is 5.00 times");
    check(Topic::Transfers, overlapped, |r| r.sizes[1].round_trip = ms(5.0), "No technique");
    let refused = |r: &mut Report| r.transfers.overlapped = Attempt::Skipped("no room".into());
    check(Topic::Transfers, overlapped, refused, "Skipped overlapped, because no room");
}

#[test]
fn each_break_even_can_go_either_way() {
    check(Topic::Size, "CPU wins", |r| r.sizes[1].all_cores = ms(9.0), "GPU wins");
    check(Topic::Size, "CPU wins", |r| r.sizes[1].all_cores = ms(5.0), "a draw");
    check(Topic::Size, "passes one core", |r| r.sizes[1].one_core = ms(3.0), "Even one core");
    let (passes, behind) = ("GPU passes all cores", "CPU is still ahead");
    check(Topic::Reuse, passes, |r| r.reuse[1].round_trip = ms(999.0), behind);
    check(Topic::Reuse, passes, |r| r.reuse[0].round_trip = ms(1.0), "even at 1 step");
    check(Topic::F32, "about 64 FMAs", |r| r.arithmetic_f32[1].all_cores = ms(8.0), behind);
    check(Topic::F64, passes, |r| r.arithmetic_f64[1].all_cores = ms(8.0), behind);
    let slow = |r: &mut Report| r.arithmetic_f64[1].launch_and_wait = ms(32.0);
    check(Topic::F64, "f64 is affordable", slow, "avoid f64");
}

#[test]
fn the_copies_are_never_said_to_outlast_their_round_trip() {
    let mut report = report();
    report.sizes[1].copy_in = ms(12.0);
    let evidence = Topic::Time.conclude(&report).evidence;
    assert!(evidence.contains("takes 15.0 ms, of which the kernel is 0.150 ms"), "{evidence}");
    let method = crate::exhibits::of(Topic::Time, &report).method;
    assert!(method.contains("add up to more than the whole"), "{method}");
}

#[test]
fn the_advice_follows_the_measurements() {
    type Change = fn(&mut Report);
    let cases: [(&str, Change, &str); 6] = [
        ("light arithmetic on the CPU", |r| r.sizes[1].all_cores = ms(9.0), "by the overlapped"),
        ("about 64 multiply-adds", |r| r.arithmetic_f32[1].all_cores = ms(8.0), "it never did"),
        ("about 8 light steps", |r| r.reuse[1].round_trip = ms(999.0), "chains of light steps"),
        ("in pinned memory", |r| r.transfers.staged = Attempt::Took(ms(3.0)), "Stage large"),
        ("blocks of 256", |r| r.block_sizes[0].kernel = ms(0.1), "blocks of 32"),
        ("", |r| r.arithmetic_f64[1].launch_and_wait = ms(32.0), "Use f32"),
    ];
    for (before, change, after) in cases {
        let mut report = report();
        let first = crate::advice::for_machine(&report).join(" ");
        change(&mut report);
        let second = crate::advice::for_machine(&report).join(" ");
        assert!(first.contains(before) && !first.contains(after), "{first}");
        assert!(second.contains(after), "{second}");
    }
}
