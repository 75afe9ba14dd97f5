//! The documented items of the library, with their types.

#![allow(clippy::type_complexity, reason = "the types are what is being tested")]

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::ops::Range;
use std::sync::Arc;

use anyhow::Result;
use clap::Parser;
use first_kernel::cudarc::driver::{
    CudaContext, CudaFunction, CudaSlice, CudaStream, DriverError, LaunchConfig,
};
use first_kernel::cudarc::nvrtc::Ptx;
use first_kernel::timing::{Bench, Samples};
use first_kernel::{Argument, CheckedKernel, CheckedLaunch, Error, judge, lab, lesson, plot};
use first_kernel_sim as sim;

const VECTOR_ADD: &str = include_str!("../../kernels/vector_add.cu");

fn is_plain_data<T: Clone + Debug + PartialEq + Send + Sync>() {}
fn is_a_key<T: Copy + Debug + Eq + Hash>() {}
fn is_an_error<T: std::error::Error + Clone + Eq + Send + Sync>() {}
fn is_shareable<T: Clone + Debug + Send + Sync>() {}
fn is_shown<T: Display>() {}
fn is_an_argument<T: Argument>() {}

/// It only has to compile.
#[expect(dead_code)]
fn signatures(job: &first_kernel::exercise::Job, error: Error) {
    let _: fn() -> Result<Arc<CudaContext>, Error> = first_kernel::open;
    let _: fn(&CudaContext) -> bool = first_kernel::is_simulator;
    let _: fn(&str, &str) -> Result<Ptx, Error> = first_kernel::compile;
    let _: fn(&[u8]) -> String = first_kernel::source_text;
    let _: fn(&Arc<CudaContext>, Ptx, &str) -> Result<CheckedKernel, Error> = CheckedKernel::load;
    let _: [fn(String) -> Error; 4] =
        [Error::Device, Error::Compiler, Error::Source, Error::Launch];
    let _: [fn(DriverError) -> Error; 2] = [Error::Driver, Error::from];
    let _: fn(sim::Error) -> Error = Error::from;
    let _: Box<dyn std::error::Error> = error.into();

    let _: (&Arc<CudaStream>, &CudaFunction) = (&job.stream, &job.kernel);
    let _: (&Vec<f32>, &Vec<f32>, usize) = (&job.a, &job.b, job.steps);
    job.start_clock();
    job.stop_clock();

    let _: [fn(&str) -> Result<usize, String>; 2] = [lesson::size, lesson::repeats];
    let _: fn(&str) -> Result<u32, String> = lesson::block_size;
    let _: fn() -> judge::Options = lesson::args;
    let _: fn() -> Option<usize> = lesson::available_host_memory;
    let _: fn(&CudaContext, usize) -> Result<()> = lesson::require_memory;
    let _: fn(usize, u32) -> LaunchConfig = lesson::one_thread_each;
    let _: fn(usize, u64) -> Vec<f32> = lesson::random;
    let _: fn(&Arc<CudaContext>, &str) -> Result<CheckedKernel, Error> = lab::kernel;

    let _: fn() -> std::io::Result<()> = sim::driver::install;
    let _: fn() -> bool = first_kernel::simulator::driver::is_installed;
    let _: (&str, u64) = (sim::driver::DEVICE_NAME, sim::DEFAULT_BUDGET);
    let _: [fn(String) -> sim::Error; 3] =
        [sim::Error::InvalidLaunch, sim::Error::InvalidArguments, sim::Error::NotSimulated];
    let _ = sim::Error::InvalidPtx { line: 1_u32, reason: String::new() };
    let _ = sim::Error::NoSuchKernel { name: String::new(), available: vec![String::new()] };
    let _ = sim::Error::OutOfMemory { bytes: 1_usize };
    let _ = [sim::Target::Argument(0), sim::Target::Shared(String::new())];
    let _ = |kind: sim::AccessKind| match kind {
        sim::AccessKind::Read | sim::AccessKind::Write | sim::AccessKind::Atomic => {}
    };
    {
        use sim::FindingKind::*;
        let _ = [OutOfBounds, Misaligned, UseAfterFree, InvalidPointer, UnwrittenRead, Race];
        let _ = [BarrierMismatch, EndlessLoop, StackOverflow, AssertionFailed, Trap, NotSimulated];
        use sim::ParameterKind::*;
        let _ = [Pointer, Integer, PointerOrInteger, Float, Struct];
    }

    is_an_error::<Error>();
    is_an_error::<sim::Error>();
    is_an_argument::<&bool>();
    is_an_argument::<&usize>();
    is_an_argument::<&f64>();
    is_an_argument::<&mut CudaSlice<u8>>();
    is_shareable::<CheckedKernel>();
    is_shareable::<sim::Module>();
    is_shareable::<sim::Kernel>();
    is_plain_data::<Samples>();
    is_plain_data::<lab::View>();
    is_plain_data::<sim::Launch>();
    is_plain_data::<sim::Outcome>();
    is_plain_data::<sim::Parameter>();
    is_a_key::<sim::Thread>();
    is_a_key::<sim::FindingKind>();
    is_a_key::<sim::AccessKind>();
    is_shown::<sim::Finding>();
    is_shown::<lab::View>();
}

#[test]
fn the_simulators_safe_door() -> Result<()> {
    let ptx = first_kernel::compile("add.cu", VECTOR_ADD)?.to_src();
    assert!(sim::attach_source("", "a.cu", "int x;").contains("int x;"));
    let module = sim::Module::parse(&ptx)?;
    let kernel: &sim::Kernel = module.kernel(&module.kernels()[0].name)?;
    let last: &sim::Parameter = &kernel.parameters[3];
    assert_eq!((kernel.shared_bytes, last.bytes, last.name()), (0, 4, Some("n")));
    assert_eq!(
        (last.kind, &last.declaration),
        (sim::ParameterKind::Integer, &Some("int n".into()))
    );

    let mut launch = sim::Launch::new([1, 1, 1], [4, 1, 1]);
    (launch.shared_bytes, launch.budget, launch.trace_limit) = (0_u32, 1000_u64, 10_usize);
    launch.check(kernel)?;
    assert_eq!((launch.grid[0], launch.block[0]), (1_u32, 4_u32));
    let (mut a, mut b, mut out, n) = ([0; 12], [0; 16], [0; 20], 4_i32.to_le_bytes());
    let mut arguments = [
        sim::Arg::Buffer(&mut a),
        sim::Arg::Buffer(&mut b),
        sim::Arg::Output(&mut out),
        sim::Arg::Value(&n),
    ];
    let outcome = module.run("vector_add", &launch, &mut arguments)?;
    let unwritten: &Vec<Range<usize>> = &outcome.unwritten[2];
    assert_eq!((unwritten[0].start, outcome.printed.as_str()), (16, ""));
    assert!(outcome.instructions > 0_u64);

    let finding: &sim::Finding = &outcome.findings[0];
    assert_eq!((finding.kind, finding.threads), (sim::FindingKind::OutOfBounds, 1_u64));
    assert!(finding.to_string().contains(&finding.title));
    let site: &sim::Site = &finding.sites[0];
    assert_eq!(site.thread, sim::Thread { block: [0; 3], thread: [3, 0, 0] });
    assert_eq!(site.thread, launch.thread(3));
    assert!(site.line > Some(0_u32) && site.ptx_line > 0_u32 && site.text.contains("element 3"));

    let trace: &sim::Trace = &outcome.trace;
    let write: &sim::WarpAccess = trace.accesses.last().unwrap();
    assert_eq!((write.kind, &write.target), (sim::AccessKind::Write, &sim::Target::Argument(2)));
    assert_eq!((write.line, write.bytes, write.sectors, trace.omitted), (site.line, 4, 1, 0_u64));
    let lane: sim::LaneAccess = write.lanes[1];
    assert_eq!(
        (lane.thread, lane.offset, lane.is_valid, lane.is_unwritten),
        (1, 4_i64, true, false)
    );
    Ok(())
}

#[test]
fn a_notebooks_cells() -> Result<()> {
    let ctx = first_kernel::open()?;
    let stream = ctx.default_stream();
    let kernel: CheckedKernel = lab::kernel(&ctx, VECTOR_ADD)?;
    let d_a: CudaSlice<f32> = stream.clone_htod(&[1.0, 2.0])?;
    let mut d_out: CudaSlice<f32> = stream.alloc_zeros(2)?;
    let config = lesson::one_thread_each(2, 4);

    let (whole, mut out) = (d_a.slice(..), d_out.slice_mut(..));
    let mut launch: CheckedLaunch = kernel.launch_builder(&stream);
    launch.arg(&d_a).arg(&whole).arg(&mut out).arg(&2);
    // SAFETY: the kernel has a guard, and each buffer has two elements.
    let view: lab::View = unsafe { launch.rehearse_and_launch(config) };
    let mut timings = lab::Timings::new(&stream);
    timings.clock("nothing", || Ok(()))?;
    // SAFETY: as above.
    timings.events("launch", || Ok(unsafe { launch.launch(config) }?))?;
    drop(launch);

    let mut wrong = kernel.launch_builder(&stream);
    // SAFETY: it is refused.
    assert!(unsafe { wrong.struct_arg(&[0_u8; 3]).launch(config) }.is_err());

    let all = view.and(lab::buffer(&d_out)?).and(lab::device(&ctx)?).and(lab::View::default());
    let all = all.and(timings.view("timing", "50,000,000 elements"));
    all.evcxr_display();
    common::assert_has(&all.to_string(), &["Launched on", "4.0", "multiprocessors", "NVIDIA"]);
    Ok(())
}

#[test]
fn an_examples_chores() -> Result<()> {
    let ctx = first_kernel::open()?;
    let stream = ctx.default_stream();
    let mut bench: Bench = Bench::start(&ctx, "race", 2)?;
    assert_eq!(bench.sizes(Some(7), &[1, 2]), [7]);
    bench.section("as a str");
    bench.section(lesson::counted(2, "string"));
    let _: [f64; 3] = [
        bench.clock("clock", || Ok(()))?,
        bench.events("events", &stream, || Ok(()))?,
        bench.sampled("sampled", || Ok(1.0))?,
    ];
    assert_eq!(bench.once::<u8>("once", || Ok(3))?, 3);
    bench.figure("figure", 1.5, "times");
    bench.count("count", 1_usize, "step");
    lesson::verify::<usize>(&[0, 1], |i| i)?;
    bench.finish();

    let samples = Samples::by_clock(3, || Ok(()))?;
    let (low, high): (f64, f64) = samples.spread();
    assert!(low <= samples.median() && samples.median() <= high && samples.values().len() == 3);
    assert_eq!(Samples::by_events(&stream, 2, || Ok(()))?.values().len(), 2);
    assert_eq!([lesson::commas(1003), first_kernel::timing::rounded(0.5)], ["1,003", "0.500"]);

    let (x, y) = (plot::Axis::Linear("x"), plot::Axis::Logarithmic("y"));
    assert!(plot::bars("title", "ms", &[("bar", 1.0)]).contains("1.00 ms"));
    assert!(plot::lines("title", x, y, &[("line", vec![(1.0, 2.0)])]).starts_with("<svg"));
    Ok(())
}

#[test]
fn a_readers_own_job() -> Result<()> {
    fn cpu(inputs: &[Vec<f32>], first: usize, out: &mut [f32]) {
        for (i, out) in out.iter_mut().enumerate() {
            *out = inputs[0][first + i] + inputs[1][first + i];
        }
    }
    let job = judge::Job {
        name: "vector_add",
        file: "kernels/vector_add.cu",
        source: first_kernel::source_text(VECTOR_ADD.as_bytes()),
        inputs: |n| vec![lesson::random(n, 1), lesson::random(n, 2)],
        cpu,
        sizes: &[10, 100],
        tolerance: judge::Tolerance { relative: 1e-5, absolute: 0.0 },
    };
    let options = judge::Options::parse_from(["", "--size=9", "--block-size=4", "--repeats=1"]);
    // SAFETY: the kernel has a guard, and writes only its own element of `out`.
    unsafe { judge::run(&job, &options) }
}
