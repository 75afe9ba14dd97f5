//! Simulator traces, with which the browser tests compare the book's launch explorer.

use anyhow::Result;
use first_kernel_host::precompiled;
use first_kernel_nvrtc::Nvrtc;
use first_kernel_sim::{Arg, Error, FindingKind, Launch, Module, Target, WarpAccess};
use serde_json::{Value, json};

use crate::files;

pub const PATH: &str = "web/tests/traces.json";
const KERNELS: &str = "web/tests/explorer.cu";
const FLOAT: usize = size_of::<f32>();

/// Sizes and block sizes: ragged, exact, smaller than a block, and wider than a warp.
const SHAPES: [([u32; 2], [u32; 2]); 9] = [
    ([10, 1], [4, 1]),
    ([12, 1], [4, 1]),
    ([3, 1], [8, 1]),
    ([5, 1], [1, 1]),
    ([33, 1], [32, 1]),
    ([10, 6], [4, 4]),
    ([6, 4], [3, 2]),
    ([2, 5], [5, 2]),
    ([9, 5], [8, 5]),
];

/// What the file should hold today: one case a line.
pub fn fresh(nvrtc: &Nvrtc) -> Result<String> {
    let module = Module::parse(&precompiled::generate(nvrtc, KERNELS, &files::read(KERNELS)?)?)?;
    let mut launches = Vec::new();
    for (size, block) in SHAPES {
        for (guard, rounding) in [(true, "up"), (false, "up"), (true, "down"), (false, "down")] {
            launches.push(launch(&module, size, block, guard, rounding)?);
        }
    }
    let mut accesses = reads(&module, "neighbouring", None)?;
    for stride in [1, 2, 3, 7, 8, 9, 16] {
        accesses.extend(reads(&module, "strided", Some(stride))?);
    }
    accesses.extend(reads(&module, "grid-stride", Some(128))?);

    let lines = |cases: &[Value]| Vec::from_iter(cases.iter().map(Value::to_string)).join(",\n");
    let (launches, accesses) = (lines(&launches), lines(&accesses));
    Ok(format!("{{\"launches\":[\n{launches}\n],\"accesses\":[\n{accesses}\n]}}\n"))
}

/// The element that each thread writes, and what the simulator objects to.
fn launch(
    module: &Module,
    size @ [width, height]: [u32; 2],
    block: [u32; 2],
    guard: bool,
    rounding: &str,
) -> Result<Value> {
    let plan = json!({ "size": size, "blockDim": block, "guard": guard, "rounding": rounding });
    let blocks = |axis: usize| match rounding {
        "up" => size[axis].div_ceil(block[axis]),
        _ => size[axis] / block[axis],
    };
    let shape = traced([blocks(0), blocks(1), 1], [block[0], block[1], 1]);
    let (kernel, values) = match height {
        1 => ("array", vec![width, guard.into()]),
        _ => ("image", vec![width, height, guard.into()]),
    };
    let values = Vec::from_iter(values.into_iter().map(u32::to_le_bytes));
    let mut out = vec![0; (width * height) as usize * FLOAT];
    let mut args = vec![Arg::Output(&mut out)];
    args.extend(values.iter().map(|value| Arg::Value(value)));
    let outcome = match module.run(kernel, &shape, &mut args) {
        Err(Error::InvalidLaunch(_)) => return Ok(json!({ "plan": plan, "refused": true })),
        outcome => outcome?,
    };

    let threads: u32 = shape.grid.iter().chain(&shape.block).product();
    let mut elements = vec![None; threads as usize];
    let mut overruns = 0;
    for lane in outcome.trace.accesses.iter().flat_map(|access| &access.lanes) {
        elements[lane.thread as usize] = Some(lane.offset / FLOAT as i64);
        overruns += u32::from(!lane.is_valid);
    }
    let gaps = outcome.unwritten[0].iter();
    let missed = Vec::from_iter(gaps.flat_map(|bytes| bytes.start / FLOAT..bytes.end / FLOAT));
    let race = outcome.findings.iter().any(|finding| finding.kind == FindingKind::Race);
    Ok(json!({
        "plan": plan, "elements": elements, "overruns": overruns, "missed": missed, "race": race
    }))
}

/// Each read by one warp. `value` is the kernel's last argument, if it has one.
fn reads(module: &Module, pattern: &str, value: Option<u32>) -> Result<Vec<Value>> {
    let (mut input, mut out) = ([0; 512 * FLOAT], [0; 512 * FLOAT]);
    let bytes = value.map(u32::to_le_bytes);
    let mut args = vec![Arg::Buffer(&mut input), Arg::Output(&mut out)];
    args.extend(bytes.iter().map(|bytes| Arg::Value(bytes)));
    let outcome = module.run(&pattern.replace('-', "_"), &traced([1; 3], [32, 1, 1]), &mut args)?;

    let stride = value.filter(|_| pattern == "strided");
    let case = |(pass, read): (usize, &WarpAccess)| {
        let plan = json!({ "pattern": pattern, "stride": stride, "pass": pass });
        let elements = Vec::from_iter(read.lanes.iter().map(|lane| lane.offset / FLOAT as i64));
        json!({ "plan": plan, "elements": elements, "sectors": read.sectors })
    };
    let accesses = outcome.trace.accesses.iter();
    Ok(accesses.filter(|read| read.target == Target::Argument(0)).enumerate().map(case).collect())
}

fn traced(grid: [u32; 3], block: [u32; 3]) -> Launch {
    let mut launch = Launch::new(grid, block);
    launch.trace_limit = usize::MAX;
    launch
}
