//! The driver's behaviour. A fault is sticky, so each scenario runs in a process of its own.

use assert_cmd::Command;
use first_kernel::cudarc::driver::{DevicePtr, PushKernelArg, result, sys};

use super::scenarios::{
    Outcome, RECORDED, Rig, Scenario, begin, launch, queue_host_function, show, threads,
};
use super::{Answers, recorded};
use common::{assert_has, expect, program};

const SCENARIO: &str = "FIRST_KERNEL_SCENARIO";

/// What a GPU lets pass, or gets wrong only sometimes, with what the simulator must say.
const STRICTER: &[(Scenario, &[&str])] = &[
    (("long", long), &["in the end: Ok(())"]),
    (("endless", endless), &["endless loop", "LAUNCH_TIMEOUT"]),
    (
        ("pinned, no wait", pinned_without_a_wait),
        &["before the wait: Ok([0])", "after it: Ok([6])"],
    ),
    (
        ("freed", freed),
        &["read of freed memory", "element 0 of `data`, which has been freed", "ILLEGAL_ADDRESS"],
    ),
    (("host pointer", host_pointer), &["through a host pointer", "clone_htod", "ILLEGAL_ADDRESS"]),
    (
        ("two streams", unordered_streams),
        &["data race between two streams", "kernel `scale`", "LAUNCH_FAILED"],
    ),
    (
        ("short argument list", short_argument_list),
        &["no value for `factor`", "empty: Err(", "junk: Err(", "unmapped: Err(", "then: Ok"],
    ),
    (
        ("capture mistakes", capture_mistakes),
        &["the default stream cannot be captured", "nothing to wait for during a capture"],
    ),
    (
        ("pinned, refilled", pinned_refilled),
        &["changed before its upload had run", "LAUNCH_FAILED"],
    ),
    (("untimed events", untimed_events), &["keeps no time", "CU_EVENT_DEFAULT", "INVALID_HANDLE"]),
    (
        ("a host function's call", call_from_a_host_function),
        &["must not call CUDA", "NOT_PERMITTED"],
    ),
    (("registers", registers), &["32 registers for every kernel", "Ok(32)"]),
    (
        ("a view", overrun_of_a_view),
        &[
            "writes element 2 of the view `data`, which has 2 elements",
            "inside: Ok(())",
            "ILLEGAL_ADDRESS",
        ],
    ),
    (
        ("another's fault", fault_of_another_thread),
        &["`bystander` fails because of a mistake in `culprit`"],
    ),
    (("many streams", many_streams), &["each once: Ok(true)"]),
    (("a stream that is gone", race_with_a_dropped_stream), &["data race between two streams"]),
    (("unwritten", unwritten), &["read of uninitialised memory", "element 1 of `data`"]),
    (
        ("unsimulated call", unsimulated_call),
        &["not simulated: the call `cuArrayDestroy`", "NOT_SUPPORTED", "then: Ok"],
    ),
    (
        ("full card", full_card),
        &["holds 2147483648 bytes", "second: Err(CUDA_ERROR_OUT_OF_MEMORY)", "third: Ok"],
    ),
    (
        ("misspelt", |rig| rig.module.load_function("scael").map(drop)),
        &["no kernel named `scael`", "`scale`, `bounded`"],
    ),
];

/// Programs that end with no call that could have returned the finding.
const UNWATCHED: &[Scenario] =
    &[("exits", exits_without_a_wait), ("returns", returns_without_a_wait)];

fn child(name: &str) -> Command {
    let mut command = program(std::env::current_exe().unwrap());
    command.args(common::only("conformance::driver::the_driver_answers_as_a_gpus_does"));
    command.args(["--nocapture", "--quiet"]).env(SCENARIO, name);
    command
}

#[test]
#[ignore = "needs NVRTC"]
fn the_driver_answers_as_a_gpus_does() {
    if let Ok(name) = std::env::var(SCENARIO) {
        let (_, scenario) = RECORDED
            .iter()
            .chain(STRICTER.iter().map(|case| &case.0))
            .chain(UNWATCHED)
            .find(|case| case.0 == name)
            .unwrap();
        return show("in the end", scenario(&Rig::new()));
    }
    let mut answers = Answers::new();
    for (name, _) in RECORDED {
        // A crash shows as a missing last answer, and does not cost the other scenarios theirs.
        let text = String::from_utf8(child(name).output().unwrap().stdout).unwrap();
        for line in text.lines().filter_map(|line| line.strip_prefix("> ")) {
            let (what, answer) = line
                .find(": Ok(")
                .or(line.find(": Err("))
                .map_or(("line", line), |at| (&line[..at], &line[at + 2..]));
            let question = (1..)
                .map(|count| format!("{name}: {what} #{count}"))
                .find(|question| !answers.contains_key(question));
            answers.insert(question.unwrap(), answer.into());
        }
    }
    let recorded = recorded("driver", &answers);
    let differences =
        recorded.iter().filter(|(question, answer)| answers.get(*question) != Some(answer));
    let differences: Vec<_> = differences
        .map(|(question, gpus)| {
            format!("{question}: {:?}\n    on the GPU: {gpus}", answers.get(question))
        })
        .collect();
    assert!(differences.is_empty(), "\n{}", differences.join("\n"));
}

#[test]
#[ignore = "needs NVRTC"]
fn the_simulator_reports_what_a_gpu_lets_pass() {
    for ((name, _), phrases) in STRICTER {
        assert_has(&expect(child(name).env("FIRST_KERNEL_DEVICE", "sim"), true, &[]), phrases);
    }
}

#[test]
#[ignore = "needs NVRTC"]
fn a_finding_that_no_call_returned_fails_the_program() {
    for (name, _) in UNWATCHED {
        let phrases = ["out-of-bounds", "element 1 of `data`"];
        expect(child(name).env("FIRST_KERNEL_DEVICE", "sim"), false, &phrases);
    }
}

#[test]
#[ignore = "needs NVRTC"]
fn the_budget_can_be_set() {
    let with_budget = |budget| {
        child("long")
            .env("FIRST_KERNEL_DEVICE", "sim")
            .env("FIRST_KERNEL_BUDGET", budget)
            .output()
            .unwrap()
            .stderr
    };
    assert_has(
        &String::from_utf8_lossy(&with_budget("1e3")),
        &["after 1,000 instructions", "FIRST_KERNEL_BUDGET=1e5"],
    );
    assert_has(
        &String::from_utf8_lossy(&with_budget("lots")),
        &["FIRST_KERNEL_BUDGET is \"lots\""],
    );
}

fn endless(rig: &Rig) -> Outcome {
    let mut data = rig.stream.alloc_zeros::<i32>(64)?;
    launch!(rig, rig.stream, "spin", &mut data, 1, threads(64))?;
    rig.stream.synchronize()
}

fn long(rig: &Rig) -> Outcome {
    let mut data = rig.stream.alloc_zeros::<i32>(1)?;
    launch!(rig, rig.stream, "count_up", &mut data, 100_000, threads(1))?;
    rig.stream.synchronize()
}

fn pinned_without_a_wait(rig: &Rig) -> Outcome {
    // SAFETY: it is filled before it is read.
    let mut pinned = unsafe { rig.ctx.alloc_pinned_with_flags::<i32>(1, 0) }?;
    pinned.as_mut_slice()?.fill(0);
    rig.stream.memcpy_dtoh(&rig.stream.clone_htod(&[6])?, &mut pinned)?;
    show("before the wait", pinned.as_slice());
    rig.stream.synchronize()?;
    show("after it", pinned.as_slice());
    Ok(())
}

fn freed(rig: &Rig) -> Outcome {
    let address = rig.stream.clone_htod(&[1])?.device_ptr(&rig.stream).0;
    launch!(rig, rig.stream, "scale", &address, 2, threads(1))?;
    rig.stream.synchronize()
}

fn host_pointer(rig: &Rig) -> Outcome {
    let ordinary = Box::new(1);
    let address = &raw const *ordinary as u64;
    launch!(rig, rig.stream, "scale", &address, 2, threads(1))?;
    rig.stream.synchronize()
}

fn unordered_streams(rig: &Rig) -> Outcome {
    // SAFETY: broken on purpose.
    unsafe { rig.ctx.disable_event_tracking() };
    let mut data = rig.stream.clone_htod(&[1])?;
    rig.stream.synchronize()?;
    for stream in [rig.ctx.new_stream()?, rig.ctx.new_stream()?] {
        launch!(rig, stream, "scale", &mut data, 2, threads(1))?;
    }
    rig.ctx.synchronize()
}

fn short_argument_list(rig: &Rig) -> Outcome {
    let scale = rig.module.load_function("scale")?;
    // SAFETY: broken on purpose.
    show("empty", unsafe { rig.stream.launch_builder(&scale).launch(threads(1)) }.map(drop));

    // cudarc leaves what follows its list to chance, so these lists are made by hand.
    let ptx = first_kernel::compile("scenarios.cu", include_str!("scenarios.cu")).unwrap();
    let ptx = std::ffi::CString::new(ptx.to_src()).unwrap();
    let data = rig.stream.clone_htod(&[1])?;
    let mut address = data.device_ptr(&rig.stream).0;
    for (what, leftover) in [("junk", usize::MAX - 1), ("unmapped", 0x2000)] {
        let mut list = [(&raw mut address).cast(), leftover as *mut _];
        // SAFETY: broken on purpose.
        let launched = unsafe {
            let module = result::module::load_data(ptx.as_ptr().cast())?;
            let scale = result::module::get_function(module, c"scale".into())?;
            result::launch_kernel(scale, (1, 1, 1), (1, 1, 1), 0, rig.stream.cu_stream(), &mut list)
        };
        show(what, launched);
    }
    show("then", rig.stream.synchronize());
    Ok(())
}

fn capture_mistakes(rig: &Rig) -> Outcome {
    show("default stream", begin(&rig.stream));
    let stream = rig.ctx.new_stream()?;
    begin(&stream)?;
    stream.synchronize()
}

fn exits_without_a_wait(rig: &Rig) -> Outcome {
    returns_without_a_wait(rig)?;
    std::process::exit(0)
}

fn returns_without_a_wait(rig: &Rig) -> Outcome {
    let mut data = rig.stream.clone_htod(&[1])?;
    launch!(rig, rig.stream, "scale", &mut data, 2, threads(2))
}

fn pinned_refilled(rig: &Rig) -> Outcome {
    // SAFETY: it is filled before it is read.
    let mut pinned = unsafe { rig.ctx.alloc_pinned::<i32>(1) }?;
    let host = pinned.as_mut_slice()?;
    host.fill(1);
    let data = rig.stream.clone_htod(&*host)?;
    host.fill(2);
    rig.stream.clone_dtoh(&data).map(drop)
}

fn untimed_events(rig: &Rig) -> Outcome {
    let start = rig.stream.record_event(None)?;
    start.elapsed_ms(&rig.stream.record_event(None)?).map(drop)
}

fn call_from_a_host_function(rig: &Rig) -> Outcome {
    extern "C" fn wait(_: *mut std::ffi::c_void) {
        show("the call", result::ctx::synchronize());
    }
    queue_host_function(&rig.stream, wait, std::ptr::null_mut())?;
    rig.stream.synchronize()
}

fn registers(rig: &Rig) -> Outcome {
    show("registers", rig.module.load_function("scale")?.num_regs());
    Ok(())
}

fn overrun_of_a_view(rig: &Rig) -> Outcome {
    let ptx = first_kernel::compile("scenarios.cu", include_str!("scenarios.cu")).unwrap();
    let scale = first_kernel::CheckedKernel::load(&rig.ctx, ptx, "scale").unwrap();
    let mut data = rig.stream.clone_htod(&[1; 8])?;
    let mut run = |count| {
        let mut view = data.slice_mut(3..5);
        // SAFETY: broken on purpose.
        unsafe { scale.launch_builder(&rig.stream).arg(&mut view).arg(&2).launch(threads(count)) }
            .unwrap();
        rig.stream.synchronize()
    };
    show("inside", run(2));
    run(3)
}

fn fault_of_another_thread(rig: &Rig) -> Outcome {
    let on_thread = |name: &str, work: fn(&Rig) -> Outcome| {
        let thread = std::thread::Builder::new().name(name.into());
        std::thread::scope(|scope| {
            thread.spawn_scoped(scope, || work(rig)).unwrap().join().unwrap()
        })
    };
    on_thread("culprit", returns_without_a_wait)?;
    on_thread("bystander", |rig| rig.stream.synchronize())
}

fn many_streams(rig: &Rig) -> Outcome {
    let mut jobs = Vec::new();
    for job in 0..300 {
        let stream = rig.ctx.new_stream()?;
        let mut data = stream.clone_htod(&[job])?;
        launch!(rig, stream, "scale", &mut data, 2, threads(1))?;
        jobs.push(data);
    }
    let results = jobs.iter().map(|data| Ok(rig.stream.clone_dtoh(data)?[0]));
    let results = results.collect::<Outcome<Vec<i32>>>()?;
    show("each once", Ok(results.into_iter().eq((0..600).step_by(2))));
    Ok(())
}

fn race_with_a_dropped_stream(rig: &Rig) -> Outcome {
    // SAFETY: broken on purpose.
    unsafe { rig.ctx.disable_event_tracking() };
    let mut data = rig.stream.clone_htod(&[1])?;
    rig.stream.synchronize()?;
    let (kept, dropped) = (rig.ctx.new_stream()?, rig.ctx.new_stream()?);
    launch!(rig, kept, "scale", &mut data, 2, threads(1))?;
    launch!(rig, dropped, "scale", &mut data, 2, threads(1))?;
    dropped.synchronize()?;
    drop(dropped);
    kept.synchronize()
}

fn unwritten(rig: &Rig) -> Outcome {
    // SAFETY: broken on purpose.
    let mut data = unsafe { rig.stream.alloc::<i32>(2) }?;
    rig.stream.memcpy_htod(&[1], &mut data)?;
    let mut copy = data.clone();
    launch!(rig, rig.stream, "scale", &mut copy, 2, threads(2))?;
    rig.stream.synchronize()
}

fn unsimulated_call(rig: &Rig) -> Outcome {
    // SAFETY: a driver refuses a null array.
    show("call", unsafe { sys::cuArrayDestroy(std::ptr::null_mut()) }.result());
    show("then", rig.stream.synchronize());
    Ok(())
}

fn full_card(rig: &Rig) -> Outcome {
    // SAFETY: nothing is read.
    let large = || unsafe { rig.stream.alloc::<u8>(3 << 29) };
    let first = large()?;
    show("second", large().map(drop));
    drop(first);
    show("third", large().map(drop));
    Ok(())
}
