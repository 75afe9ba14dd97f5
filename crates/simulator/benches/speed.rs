//! The simulator's time and memory, with every check on, beside Numba's CUDA simulator.
//!
//! Run it with `cargo bench -p first-kernel-sim`. Set `PYTHON` to one that has Numba.

use std::process::{Command, ExitCode};
use std::time::Instant;

use first_kernel_sim::{Arg, FindingKind, Launch, Module};

const SIZES: [usize; 3] = [100_000, 1_000_000, 10_000_000];
const SIDE: usize = 256;
const RUNS: usize = 5;
const ENDLESS_LOOPS: [(&str, &str); 8] = [
    ("arithmetic", "add.u32 %i, %i, 1;"),
    ("a load", "ld.volatile.global.u32 %i, [%at];"),
    ("an atomic", "atom.global.add.u32 %i, [%at], 1;"),
    ("a barrier", "bar.sync 0;"),
    ("an unset variable", "add.u32 %unset, %unset, 1;"),
    ("an unset variable's copy", "mov.u32 %i, %unset;"),
    ("an unset variable's store", "st.local.u32 [spare], %unset; ld.local.u32 %i, [spare];"),
    ("a NaN", "div.rn.f32 %f, 0f00000000, 0f00000000; add.f32 %f, %f, %f;"),
];

fn main() -> ExitCode {
    // Each size runs in a process of its own, so that its peak memory is its own.
    if let Some(size) = std::env::args().find_map(|argument| argument.parse().ok()) {
        println!("{} {}", median(|| add(size)), peak_bytes().unwrap_or(f64::NAN));
        return ExitCode::SUCCESS;
    }
    if std::env::args().any(|argument| argument == "product") {
        println!("{}", median(product));
        return ExitCode::SUCCESS;
    }
    println!(
        "{:>10}  {:>9}  {:>14}  peak memory over device buffers",
        "elements", "seconds", "ns per element"
    );
    let measured = SIZES.map(|size| {
        let numbers =
            numbers_from(Command::new(std::env::current_exe().unwrap()).arg(size.to_string()))
                .unwrap();
        let (each, memory) = (numbers[0] / size as f64, numbers[1] / (12 * size) as f64);
        println!("{size:>10}  {:>9.4}  {:>14.1}  {memory:.1}", numbers[0], each * 1e9);
        (each, memory)
    });
    let mut is_met = measured[2].1.is_nan() || measured[2].1 <= 10.0;
    println!("a tiled product of {SIDE} x {SIDE}: {:.3} s", median(product));
    let python = std::env::var_os("PYTHON").unwrap_or("python3".into());
    match numbers_from(Command::new(python).arg("benches/numba_simulator.py")) {
        Some(numba) => {
            let ratio = numba[0] / measured[1].0;
            println!(
                "Numba's simulator: {:.0} ns per element, {ratio:.0} times ours (target: 1000; goal: 10000)",
                numba[0] * 1e9
            );
            is_met &= ratio >= 1000.0;
        }
        None => println!("Numba's simulator: missing"),
    }
    for (name, code) in ENDLESS_LOOPS {
        println!("an endless loop of {name} is reported after {:.1} s", endless(code));
    }
    if is_met { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn median(job: impl Fn() -> f64) -> f64 {
    let mut seconds: Vec<f64> = (0..RUNS).map(|_| job()).collect();
    seconds.sort_by(f64::total_cmp);
    seconds[RUNS / 2]
}

/// The seconds for the whole job: decoding, copying in, running and copying out.
fn add(size: usize) -> f64 {
    let ptx = std::fs::read_to_string("../kernels/ptx/vector_add.ptx").unwrap();
    let floats = |scale: usize| {
        (0..size)
            .flat_map(|i| ((i % 4099 * scale + scale) as f32).to_le_bytes())
            .collect::<Vec<u8>>()
    };
    let (mut a, mut b, mut out, n) =
        (floats(1), floats(2), vec![0; 4 * size], (size as i32).to_le_bytes());
    let launch = Launch::new([size.div_ceil(256) as u32, 1, 1], [256, 1, 1]);
    let start = Instant::now();
    let mut arguments =
        [Arg::Buffer(&mut a), Arg::Buffer(&mut b), Arg::Output(&mut out), Arg::Value(&n)];
    let outcome = Module::parse(&ptx).unwrap().run("vector_add", &launch, &mut arguments).unwrap();
    let seconds = start.elapsed().as_secs_f64();
    assert!(outcome.findings.is_empty() && out == floats(3));
    seconds
}

fn product() -> f64 {
    fn matrix(element: impl Fn(usize, usize) -> usize) -> Vec<u8> {
        (0..SIDE * SIDE).flat_map(|i| (element(i / SIDE, i % SIDE) as f32).to_le_bytes()).collect()
    }
    let left = |row, column| (row + 2 * column) % 7;
    let right = |row, column| (3 * row + column) % 5;
    let (mut a, mut b, mut out) = (matrix(left), matrix(right), matrix(|_, _| 0));
    let (blocks, n) = (SIDE as u32 / 16, (SIDE as i32).to_le_bytes());
    let launch = Launch::new([blocks, blocks, 1], [16, 16, 1]);
    let start = Instant::now();
    let module = Module::parse(include_str!("../tests/kernels/product.ptx")).unwrap();
    let mut arguments =
        [Arg::Buffer(&mut a), Arg::Buffer(&mut b), Arg::Output(&mut out), Arg::Value(&n)];
    let outcome = module.run("product", &launch, &mut arguments).unwrap();
    let seconds = start.elapsed().as_secs_f64();
    let expected = matrix(|row, column| (0..SIDE).map(|k| left(row, k) * right(k, column)).sum());
    assert!(outcome.findings.is_empty() && out == expected);
    seconds
}

fn endless(code: &str) -> f64 {
    let ptx = format!(
        ".version 8.0
        .entry spin(.param .u64 p) {{
            .reg .b32 %i, %unset; .reg .b64 %at; .reg .f32 %f;
            .local .align 4 .b8 spare[4];
            ld.param.u64 %at, [p];
            mov.u32 %i, 0;
            again: {code} bra again;
        }}"
    );
    let start = Instant::now();
    let outcome = Module::parse(&ptx)
        .unwrap()
        .run("spin", &Launch::new([1; 3], [256, 1, 1]), &mut [Arg::Buffer(&mut [0; 4])])
        .unwrap();
    assert_eq!(outcome.findings[0].kind, FindingKind::EndlessLoop);
    start.elapsed().as_secs_f64()
}

fn numbers_from(command: &mut Command) -> Option<Vec<f64>> {
    let output = command.output().ok().filter(|output| output.status.success())?;
    String::from_utf8_lossy(&output.stdout)
        .split_whitespace()
        .map(|number| number.parse().ok())
        .collect()
}

/// Only Linux says.
fn peak_bytes() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    Some(status.split("VmHWM:").nth(1)?.split_whitespace().next()?.parse::<f64>().ok()? * 1024.0)
}
