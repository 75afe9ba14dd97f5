//! Every example, on whichever device `FIRST_KERNEL_DEVICE` picks.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use approx::assert_relative_eq;
use common::{ROOT, assert_has, example, expect, outcome};
use rayon::prelude::*;

const SIZES: [&str; 6] = ["1", "10", "255", "256", "257", "1003"];
/// For an example whose work grows faster than its size, or is long at any.
const SMALLER_SIZES: [&str; 5] = ["1", "10", "127", "128", "129"];
const BLOCK_SIZES: [&str; 5] = ["1", "32", "100", "256", "1024"];
const MATCHES: &str = "match the CPU";
/// Readers edit these, which must break no test.
const READERS_OWN: [&str; 2] = ["scratch", "my_job"];

/// `report` needs a GPU, and has tests of its own.
fn lessons() -> Vec<String> {
    let entries =
        std::fs::read_dir(format!("{ROOT}/examples")).unwrap().map(|entry| entry.unwrap().path());
    let programs = entries.filter(|path| {
        path.extension().is_some_and(|ending| ending == "rs") || path.join("main.rs").exists()
    });
    let names = programs.map(|path| path.file_stem().unwrap().to_str().unwrap().to_owned());
    names.filter(|name| name != "report" && !READERS_OWN.contains(&name.as_str())).collect()
}

fn run_at_every_shape(name: &str) {
    let help = expect(example(name).arg("--help"), true, &["--size"]);
    let block_sizes =
        if help.contains("--block-size") { BLOCK_SIZES.map(Some).into() } else { vec![None] };
    let is_heavy = ["matmul", "two_chains"].contains(&name);
    let sizes = if is_heavy { &SMALLER_SIZES[..] } else { &SIZES };
    let shapes: Vec<_> =
        sizes.iter().flat_map(|size| block_sizes.iter().map(move |block| (size, block))).collect();
    shapes.par_iter().for_each(|(size, block_size)| {
        let mut command = example(name);
        command
            .args(["--size", size])
            .args(block_size.iter().flat_map(|threads| ["--block-size", threads]));
        command.args(help.contains("--repeats").then_some("--repeats=1"));
        let text = expect(&mut command, true, &[MATCHES]);
        // A sum has one result, whatever its size.
        let fewest = match name {
            "reduce" => 6,
            "sum" => 3,
            _ => size.parse().unwrap(),
        };
        assert!(results_checked(&text) >= fewest, "{command:?}\n{text}");
    });
}

/// From the example's own closing line. That of a recording, which follows, starts with `|`.
fn results_checked(text: &str) -> usize {
    let mut own_lines = text.lines().filter(|line| !line.starts_with('|'));
    let line = own_lines.find(|line| line.contains(MATCHES)).expect(text).replace(',', "");
    line.split([' ', '(']).find_map(|word| word.parse().ok()).expect(text)
}

#[test]
fn every_example_is_right_at_awkward_sizes() {
    let lessons = lessons();
    assert!(lessons.contains(&"vector_add".into()));
    lessons.iter().for_each(|name| run_at_every_shape(name));
}

#[test]
fn matrices_need_not_be_square() {
    let sides = ["1", "3", "36", "65", "132"];
    let pairs = Vec::from_iter(sides.iter().flat_map(|rows| sides.map(|columns| (*rows, columns))));
    pairs.par_iter().enumerate().for_each(|(number, (rows, columns))| {
        let flags = ["--repeats=1", "--size", rows, "--columns", columns];
        expect(example("transpose").args(flags), true, &[MATCHES]);
        let depth = ["1", "4", "16", "17", "36", "50"][number % 6];
        expect(example("matmul").args(flags).args(["--depth", depth]), true, &[MATCHES]);
    });
}

#[test]
fn long_arrays_and_rows_take_the_paths_that_short_ones_miss() {
    // Three levels of blocks.
    expect(example("scan").args(["--size", "70001"]), true, &[MATCHES]);
    for (columns, is_held) in [("16384", true), ("16385", false)] {
        let mut softmax = example("softmax");
        softmax.args(["--rows", "2", "--size", columns]);
        let text = expect(&mut softmax, true, &[MATCHES]);
        assert_eq!(text.contains("softmax_registers: skipped"), !is_held, "{text}");
    }
}

/// The simulator finishes each block before the next, so there a real scan never looks far back.
#[test]
#[ignore = "needs NVRTC"]
fn the_scan_looks_back_over_unfinished_tiles() {
    const TILE: usize = 8192;
    let source = xtask::files::read("kernels/scan_fast.cu").unwrap();
    let source = source.replace("// launch:", "// was:").replace("// expect:", "// was:");
    for (tile, complete) in [(5, None), (40, None), (40, Some(3)), (40, Some(8)), (70, Some(69))] {
        // Each tile adds up to 1, but a complete report says 1,000.
        let report =
            |other| if Some(other) == complete { (2u64 << 32) + 1000 } else { (1 << 32) + 1 };
        let reports = Vec::from_iter((0..tile).map(report).chain([0]));
        let (start, n) = (tile * TILE, tile * TILE + 2);
        let before = complete.map_or(tile, |complete| 1000 + tile - 1 - complete);
        let lines = format!(
            "// launch: scan_one_pass<<<1, 256>>>([1; {n}], zeros({n}), {reports:?}, [{tile}], {n})\n\
             // expect: out[{start}] == [{}, {}]\n",
            before + 1,
            before + 2
        );
        let (code, text) = common::run_file("scan.cu", source.clone() + &lines, &[]);
        assert_eq!((code, text.contains("comment holds")), (0, true), "{text}");
    }
}

#[test]
fn a_product_that_is_long_on_the_simulator_says_so() {
    let mut command = Command::new(common::built("examples/matmul"));
    command.args(["--size", "1024"]).env("FIRST_KERNEL_DEVICE", "sim");
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let mut notes = BufReader::new(child.stderr.take().unwrap()).lines().map_while(Result::ok);
    let is_said = notes.any(|note| note.contains("slow at this size"));
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(is_said);
}

#[test]
fn the_readers_own_examples_work_as_shipped() {
    for name in READERS_OWN {
        let mut diff = xtask::command::new("git");
        diff.args(["diff", "--quiet", "HEAD", "--", &format!("examples/{name}*")]);
        let diff = diff.arg(format!("kernels/{name}.cu")).output();
        let kernel = std::fs::read(format!("{ROOT}/kernels/{name}.cu")).unwrap();
        let is_shipped =
            first_kernel_host::precompiled::find(&first_kernel::source_text(&kernel)).is_some();
        if is_shipped && diff.is_ok_and(|diff| diff.status.success()) {
            run_at_every_shape(name);
        } else {
            common::say_skipped(&format!("`{name}` may have been edited"));
        }
    }
}

/// `command` is an example's name and its flags.
fn with_flags(command: &str) -> assert_cmd::Command {
    let mut words = command.split(' ');
    let mut example = example(words.next().unwrap());
    example.args(words);
    example
}

#[test]
fn the_first_example_adds_a_million() {
    let first_five = "[1.0, 4.0, 7.0, 10.0, 13.0]";
    let text = expect(&mut example("vector_add"), true, &["Device: ", first_five]);
    assert_has(&text, &["3,907 blocks of 256 threads, 192 spare", "CPU's (1,000,000 checked)"]);
}

#[test]
fn the_simulator_names_the_thread_that_has_no_guard() {
    let mut ragged = with_flags("bounds_guard --size 1003 --no-guard");
    let text = expect(ragged.env("FIRST_KERNEL_DEVICE", "sim"), false, &["kernels/no_guard.cu:5"]);
    assert_has(&text, &["thread 235 of block 3 reads element 1003 of `a`, which has 1003"]);
    assert_has(&text, &["writes element 1003 of `out`", "20 other threads"]);
    expect(&mut with_flags("bounds_guard --size 1024 --no-guard"), true, &[MATCHES]);
}

#[test]
fn the_other_mistakes_fail_on_either_device() {
    let fails = |command, phrases: &[&str]| expect(&mut with_flags(command), false, phrases);
    fails("bounds_guard --size 1003 --round-down", &["235", "768"]);
    fails("bounds_guard --size 10 --round-down", &["CUDA_ERROR_INVALID_VALUE"]);
    fails("indexing --forget-block", &["element"]);
    fails("transfers --forget-download", &["wrong results: 6 of 6"]);
}

#[test]
fn bad_flags_get_one_clear_message() {
    let cases = [
        ("--size", "0", "at least 1"),
        ("--size", "-5", "at least 1"),
        ("--size", "many", "whole number"),
        ("--size", "1e12", "at most"),
    ];
    let more = [
        ("--block-size", "1025", "at most 1,024"),
        ("--block-size", "0", "at least 1"),
        ("--repeats", "0", "at least 1"),
    ];
    for name in lessons() {
        let (_, help) = outcome(example(&name).arg("--help"));
        for (flag, value, reason) in cases.iter().chain(&more).filter(|case| help.contains(case.0))
        {
            let text = expect(example(&name).args([flag, value]), false, &[reason]);
            assert_eq!(text.matches("error").count(), 1, "{text}");
        }
        let mut huge = with_flags(&format!("{name} --size 2e9"));
        let text = expect(huge.env("FIRST_KERNEL_DEVICE", "sim"), false, &[]);
        assert!(text.contains("too large") || text.contains("at most"), "{name}: {text}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn output_that_cannot_be_written_is_an_error_and_no_panic() {
    let mut programs = vec![(common::built("first-kernel"), vec!["hint", "guard"])];
    programs.push((common::built("examples/report"), vec!["--recorded"]));
    for name in lessons() {
        programs.push((common::built(&format!("examples/{name}")), vec!["--size", "10"]));
    }
    let folder = tempfile::tempdir().unwrap();
    for (program, arguments) in programs {
        let mut command = std::process::Command::new(&program);
        command.args(arguments).current_dir(&folder).env("FIRST_KERNEL_DEVICE", "sim");
        let full = std::fs::File::create("/dev/full").unwrap();
        let output = command.stdout(full).output().unwrap();
        let text = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(2), "{program:?}: {text}");
        assert!(text.starts_with("error: cannot write to stdout: No space"), "{program:?}: {text}");
    }
}

#[test]
fn asking_for_a_missing_gpu_is_refused() {
    let mut command = example("vector_add");
    command.env("CUDA_VISIBLE_DEVICES", "-1");
    let mut on = |device, why| expect(command.env("FIRST_KERNEL_DEVICE", device), false, &[why]);
    assert!(!on("gpu", "FIRST_KERNEL_DEVICE=gpu, but").contains("Device:"));
    on("cpu", "`auto`, `gpu` or `sim`");
}

#[test]
fn a_fused_multiply_add_differs_only_in_the_last_digit() {
    let text = expect(&mut example("saxpy"), true, &[MATCHES]);
    let line = text.lines().find_map(|line| line.split_once(": device ")).unwrap().1;
    let (device, cpu) = line.split_once(", CPU ").unwrap();
    let (device, cpu): (f32, f32) = (device.parse().unwrap(), cpu.parse().unwrap());
    assert_ne!(device, cpu);
    assert_relative_eq!(device, cpu, max_relative = f32::EPSILON);
}

#[test]
fn the_simulator_shows_no_time_of_its_own() {
    for name in lessons() {
        let text = expect(example(&name).env("FIRST_KERNEL_DEVICE", "sim"), true, &[MATCHES]);
        let own = text.split("Recorded on NVIDIA").next().unwrap();
        assert!(![" ms", "GB/s", "NaN"].iter().any(|unit| own.contains(unit)), "{name}:\n{text}");
        for empty_heading in ["The card\n\n", "Paid once\n\n"] {
            assert!(!own.contains(empty_heading), "{name}:\n{text}");
        }
        assert_eq!(own.contains("nothing was timed"), own.len() < text.len(), "{name}:\n{text}");
    }
}
