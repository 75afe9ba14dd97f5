//! Runs each case of the table on edge values and random ones.

use first_kernel::cudarc::driver::PushKernelArg;
use first_kernel::cudarc::nvrtc::Ptx;
use first_kernel::simulator::{Arg, Launch, Module};
use std::hash::Hasher;

use super::table::{self, Case, Tolerance};
use super::{Answers, halves, recorded};
use common::{ROOT, device, shape};

const BLOCK: usize = 64;
const PREAMBLE: &str = ".address_size 64
.const .align 4 .b32 table[2] = {11, 22};
.global .align 4 .b32 variable = 33;
.func (.param .b32 result) triple(.param .b32 x) {
  .reg .b32 %x; ld.param.b32 %x, [x]; mul.lo.s32 %x, %x, 3; st.param.b32 [result], %x; ret;
}\n";

#[test]
fn instructions_give_a_gpus_answers() {
    compare("instructions", &table::all(), (7, 5));
}

#[test]
fn half_precision_gives_a_gpus_answers() {
    compare("halves", &halves::all(), (9, 0));
}

#[test]
fn reductions_give_a_gpus_answers() {
    compare("reductions", &table::reductions(), (8, 0));
}

fn compare(name: &str, cases: &[Case], (major, minor): (i32, i32)) {
    let is_gpu = !first_kernel::is_simulator(&device());
    if is_gpu && device().compute_capability().unwrap() < (major, minor) {
        return common::say_skipped("this card lacks some of the table's instructions");
    }
    let head = format!(".version 8.0\n.target sm_{major}{minor}\n{PREAMBLE}");
    let results: Vec<Vec<u64>> =
        cases.chunks(64).flat_map(|cases| on_device(&head, cases)).collect();
    let answers: Answers = cases
        .iter()
        .zip(&results)
        .map(|(case, results)| (case.code.clone(), answer(case, results)))
        .collect();
    assert_eq!(answers.len(), cases.len(), "two cases have the same code");
    let recorded = recorded(name, &answers);
    let mut failures = Vec::new();
    for (case, results) in cases.iter().zip(&results) {
        let expected = &recorded[&case.code];
        match case.tolerance {
            None if answers[&case.code] != *expected => {
                failures.push(format!("{}: differs; a GPU run names the operands", case.code))
            }
            None => {}
            Some(_) => {
                let expected: Vec<u64> = expected
                    .split(' ')
                    .map(|bits| u64::from_str_radix(bits, 16).unwrap())
                    .collect();
                failures.extend(difference(case, results, &expected));
            }
        }
        // A digest cannot say which operands went wrong, but the simulator can run beside the GPU.
        failures.extend(
            is_gpu.then(|| difference(case, &on_simulator(&head, case), results)).flatten(),
        );
    }
    assert!(
        failures.is_empty(),
        "{} of {} cases differ:\n{}",
        failures.len(),
        cases.len(),
        failures.join("\n")
    );
}

#[test]
fn the_table_covers_every_instruction_that_the_manual_lists() {
    let manual = std::fs::read_to_string(format!("{ROOT}/docs/simulator.md")).unwrap();
    let section = manual.split("### Instructions").nth(1).unwrap().split("\n#").next().unwrap();
    let listed: Vec<_> = section
        .lines()
        .filter(|line| line.starts_with('|'))
        .flat_map(|line| line.split('`').skip(1).step_by(2))
        .collect();
    let code: String = [table::all(), table::reductions()]
        .iter()
        .flatten()
        .map(|case| format!(" {}", case.code))
        .collect();
    let missing: Vec<_> = listed
        .iter()
        .filter(|name| ![".", " ", ";"].iter().any(|end| code.contains(&format!(" {name}{end}"))))
        .collect();
    assert!(listed.len() > 60 && missing.is_empty(), "no case uses {missing:?}");
}

fn edges(ty: &str) -> Vec<u64> {
    let signed =
        |values: &[f64]| values.iter().flat_map(|&value| [value, -value]).collect::<Vec<_>>();
    let common = [
        0.0,
        0.5,
        1.0,
        1.5,
        2.5,
        1.0 / 3.0,
        255.5,
        32768.0,
        2147483648.0,
        1.844_674_407_370_955_2e19,
        f64::INFINITY,
        f64::NAN,
    ];
    match ty {
        _ if halves::is_half(ty) => halves::edges(ty, &common),
        "pred" => vec![0, 1],
        "n" => vec![0, 1, 2, 7, 8, 15, 16, 17, 31, 32, 33, 63, 64, 65, 255, 256, u64::MAX],
        "f32" => {
            let own = [f32::from_bits(1), f32::from_bits(0x7f_ffff), f32::MIN_POSITIVE, f32::MAX]
                .map(f64::from);
            signed(&[&common[..], &own].concat())
                .into_iter()
                .map(|value| (value as f32).to_bits().into())
                .collect()
        }
        "f64" => signed(&[&common[..], &[5e-324, 1e-40, f64::MIN_POSITIVE, f64::MAX]].concat())
            .into_iter()
            .map(f64::to_bits)
            .collect(),
        _ => {
            let powers =
                [0, 7, 8, 15, 16, 24, 31, 32, 53, 63].into_iter().map(|power| 1u64 << power);
            powers
                .flat_map(|value| [value - 1, value + 1, value.wrapping_neg()])
                .chain([1, 0x0123_4567_89ab_cdef])
                .collect()
        }
    }
}

/// Four operands for each thread: every pair of edge values for the first two, then random values.
fn operands(case: &Case) -> Vec<[u64; 4]> {
    let pairs: usize = case.inputs.iter().take(2).map(|ty| edges(ty).len()).product();
    let count = (pairs + if case.tolerance.is_some() { 96 } else { 1024 }).next_multiple_of(BLOCK);
    // Written out, because the recording depends on these exact numbers.
    let mut state = 0x9e37_79b9_7f4a_7c15u64;
    let mut random = move || {
        state ^= state << 13;
        state ^= state >> 7;
        state ^= state << 17;
        state
    };
    let edges: Vec<_> = case.inputs.iter().map(|ty| edges(ty)).collect();
    let mut operand = |thread: usize, position: usize| {
        let Some(own) = edges.get(position) else { return 0 };
        let moderate = (random() as i64 as f64) / 2f64.powi(60);
        match (case.inputs[position], position) {
            (_, 0) if thread < pairs => own[thread / (pairs / own.len())],
            (_, 1) if thread < pairs => own[thread % own.len()],
            (ty, _) if thread < pairs || ty == "n" => own[random() as usize % own.len()],
            ("f32", _) if thread.is_multiple_of(2) => (moderate as f32).to_bits().into(),
            ("f64", _) if thread.is_multiple_of(2) => moderate.to_bits(),
            _ => random(),
        }
    };
    (0..count).map(|thread| std::array::from_fn(|position| operand(thread, position))).collect()
}

fn kernel(name: &str, case: &Case) -> String {
    let load = |(index, x)| {
        format!(
            ".reg .b64 %{x}64; .reg .b32 %{x}32; .reg .b16 %{x}16; .reg .pred %{x}p;
            ld.global.b64 %{x}64, [%global+{}]; cvt.u32.u64 %{x}32, %{x}64; cvt.u16.u64 %{x}16, %{x}64;
            and.b32 %i, %{x}32, 1; setp.ne.b32 %{x}p, %i, 0;\n",
            index * 8
        )
    };
    let loads: String = ["a", "b", "c", "e"].into_iter().enumerate().map(load).collect();
    let widen = match &case.output[1..] {
        "red" => "selp.b64 %d64, 1, 0, %dp;",
        "8" | "16" => "cvt.u64.u16 %d64, %d16;",
        "32" => "cvt.u64.u32 %d64, %d32;",
        _ => "",
    };
    format!(
        ".visible .entry {name}(.param .u64 data) {{
        .shared .align 16 .b8 block_bytes[{}]; .local .align 16 .b8 own_bytes[32];
        .reg .b64 %global, %shared, %local, %all, %mine, %d64; .reg .b32 %i, %j, %d32; .reg .b16 %d16; .reg .pred %dp;
        mov.u32 %i, %tid.x; mov.u32 %j, %ctaid.x; mul.wide.u32 %mine, %i, 32; mad.lo.u32 %i, %j, {BLOCK}, %i;
        ld.param.u64 %global, [data]; cvta.to.global.u64 %global, %global; mad.wide.u32 %global, %i, 32, %global;
        mov.u64 %all, block_bytes; add.u64 %shared, %all, %mine; mov.u64 %local, own_bytes;
        mov.b64 %d64, 0; mov.b32 %d32, 0; mov.b16 %d16, 0;
        {loads} {}
        {widen} st.global.b64 [%global], %d64; ret; }}\n",
        BLOCK * 32,
        case.code
    )
}

fn on_device(head: &str, cases: &[Case]) -> Vec<Vec<u64>> {
    let ctx = device();
    let stream = ctx.default_stream();
    let kernels: String =
        cases.iter().enumerate().map(|(index, case)| kernel(&format!("k{index}"), case)).collect();
    let module = ctx.load_module(Ptx::from_src(head.to_owned() + &kernels)).unwrap();
    let run = |(index, case): (usize, &Case)| {
        let mut data = stream.clone_htod(&operands(case)).unwrap();
        let (function, blocks) =
            (module.load_function(&format!("k{index}")).unwrap(), (data.len() / BLOCK) as u32);
        // SAFETY: each thread keeps to its own element.
        unsafe {
            stream
                .launch_builder(&function)
                .arg(&mut data)
                .launch(shape([blocks, 1, 1], [BLOCK as u32, 1, 1]))
        }
        .unwrap();
        stream
            .clone_dtoh(&data)
            .expect(&case.code)
            .iter()
            .map(|row| canonical(case, row[0]))
            .collect()
    };
    cases.iter().enumerate().map(run).collect()
}

fn on_simulator(head: &str, case: &Case) -> Vec<u64> {
    let mut data: Vec<u8> =
        operands(case).iter().flatten().flat_map(|bits| bits.to_le_bytes()).collect();
    let launch = Launch::new([(data.len() / 32 / BLOCK) as u32, 1, 1], [BLOCK as u32, 1, 1]);
    let module = Module::parse(&(head.to_owned() + &kernel("k", case))).unwrap();
    assert_eq!(
        module.run("k", &launch, &mut [Arg::Buffer(&mut data)]).unwrap().findings,
        [],
        "{}",
        case.code
    );
    data.chunks(32)
        .map(|row| canonical(case, u64::from_le_bytes(row[..8].try_into().unwrap())))
        .collect()
}

fn as_float(ty: &str, bits: u64) -> f64 {
    match ty {
        "f32" => f32::from_bits(bits as u32).into(),
        "f64" => f64::from_bits(bits),
        _ => halves::value(ty, bits),
    }
}

/// All NaNs are one NaN: PTX does not say which payload results.
fn canonical(case: &Case, bits: u64) -> u64 {
    if halves::is_half(case.output) {
        halves::canonical(case.output, bits)
    } else if case.output.starts_with('f') && as_float(case.output, bits).is_nan() {
        u64::MAX
    } else {
        bits
    }
}

/// Approximate results in full, and exact ones as their FNV-1a digest.
fn answer(case: &Case, results: &[u64]) -> String {
    if case.tolerance.is_some() {
        return results.iter().map(|bits| format!("{bits:x}")).collect::<Vec<_>>().join(" ");
    }
    let mut hasher = fnv::FnvHasher::default();
    for bits in results {
        hasher.write(&bits.to_le_bytes());
    }
    format!("{:016x}", hasher.finish())
}

fn difference(case: &Case, ours: &[u64], gpus: &[u64]) -> Option<String> {
    assert_eq!(ours.len(), gpus.len());
    let operands = operands(case);
    let is_close = |thread: usize, Tolerance { relative, absolute, domain }| {
        let [input, ours, gpus] = [operands[thread][0], ours[thread], gpus[thread]]
            .map(|bits| as_float(case.output, bits));
        let smallest_step = as_float(case.output, 1);
        input.is_finite() && input.abs() > domain
            || gpus.is_finite()
                && (ours - gpus).abs() <= relative * gpus.abs() + absolute + smallest_step
    };
    let wrong = (0..ours.len()).filter(|&thread| {
        ours[thread] != gpus[thread] && !case.tolerance.is_some_and(|t| is_close(thread, t))
    });
    let lines: Vec<_> = wrong
        .map(|i| {
            format!(
                "\n    {:x?} gives {:x}, and on the GPU {:x}",
                &operands[i][..case.inputs.len()],
                ours[i],
                gpus[i]
            )
        })
        .collect();
    (!lines.is_empty()).then(|| {
        format!("{} ({} times){}", case.code, lines.len(), lines[..lines.len().min(3)].concat())
    })
}
