//! Every kernel that has no launch line, on made-up arguments. They need not suit it: a mistake
//! must be the same mistake.

use first_kernel::Compiler;
use first_kernel_compilation::{Error, Header, Request};
use first_kernel_sim::{Arg, Finding, FindingKind, Kernel, Launch, Module, Outcome, ParameterKind};
use xtask::files;

use super::agreement::{self, difference, difference_in_floats};
use super::compiler;
use super::files::{needs_the_command, refusal};

const HEADERS: &str = "tests/run/kernels/headers/";

#[test]
#[ignore = "needs NVRTC and clang"]
fn every_other_kernel_does_the_same_optimised_and_not() {
    let mut sources = agreement::sources();
    // The files of this folder also go through unoptimised, as no launch line's do.
    sources.retain(|(path, source)| {
        !agreement::has_launches(source)
            || needs_the_command(source)
            || path.starts_with("tests/clang/")
    });
    agreement::assert_no_differences(&sources, |path, source| {
        [differences(path, source, true), differences(path, source, false)].concat()
    });
}

fn differences(path: &str, source: &str, optimise: bool) -> Vec<String> {
    let mut compiler = Compiler::new(&common::device());
    let mut headers = Vec::new();
    for header in files::under(HEADERS, ".h").iter().filter(|_| path.starts_with(HEADERS)) {
        let (name, text) = (&header[HEADERS.len()..], files::read(header).unwrap());
        compiler = compiler.header(name, &text);
        headers.push(Header { name: name.into(), text });
    }
    if !optimise {
        compiler = compiler.option("-G");
    }
    let page =
        compiler::compiled(&Request { headers: &headers, ..compiler::request(source, optimise) });
    let (nvrtc, page) = match (compiler.compile("k.cu", source), page) {
        (Ok(nvrtc), Ok(page)) => (nvrtc.ptx().to_src(), page.ptx),
        (Err(_), Err(Error::Source { .. })) => return Vec::new(),
        (_, Err(Error::NotAvailable { feature, line: Some(_) }))
            if refusal(source).is_some_and(|words| feature.contains(words)) =>
        {
            return Vec::new();
        }
        (Err(error), _) => return vec![format!("only NVRTC says: {error}")],
        (_, Err(error)) => return vec![format!("only clang says: {error}")],
    };
    let nvrtc = Module::parse(&nvrtc).unwrap();
    let page = match Module::parse(&page) {
        Ok(module) => module,
        Err(error) => return vec![error.to_string()],
    };
    let mut found = Vec::from_iter(difference("kernels", signatures(&nvrtc), signatures(&page)));
    if found.is_empty() {
        for kernel in nvrtc.kernels() {
            let label = format!("{}{}", kernel.name, if optimise { "" } else { ", unoptimised" });
            let own = differences_in_kernel(
                kernel,
                [&nvrtc, &page],
                path.starts_with("crates/simulator/"),
            );
            found.extend(own.into_iter().map(|difference| format!("{label}: {difference}")));
        }
    }
    found
}

/// clang marks the symbol of a `static` kernel with an `L`, and NVRTC does not.
fn symbol(kernel: &Kernel) -> String {
    kernel.name.strip_prefix("_ZL").map_or(kernel.name.clone(), |rest| format!("_Z{rest}"))
}

fn signatures(module: &Module) -> Vec<String> {
    let signature = |kernel: &Kernel| {
        let parameters: Vec<_> =
            kernel.parameters.iter().map(|one| (one.bytes, one.kind)).collect();
        format!("{}{parameters:?}", symbol(kernel))
    };
    let mut signatures: Vec<String> = module.kernels().iter().map(signature).collect();
    signatures.sort();
    signatures
}

fn differences_in_kernel(kernel: &Kernel, modules: [&Module; 2], is_tight: bool) -> Vec<String> {
    let [(expected, expected_buffers), (outcome, buffers)] =
        modules.map(|module| run(module, kernel, is_tight));
    let remarks = |outcome: &Outcome| -> Vec<String> {
        // Threads that all store a constant race, harmlessly, unless the compiler worked it out.
        let counts = |warning: &&Finding| is_tight || warning.kind != FindingKind::BenignRace;
        outcome.findings.iter().chain(outcome.warnings.iter().filter(counts)).map(summary).collect()
    };
    // The checking build stops at the index, where NVRTC's code goes on to the overrun.
    let is_bad_index = |finding: &Finding| finding.title.starts_with("out-of-bounds index");
    if outcome.findings.iter().any(is_bad_index) {
        let has_overrun = expected.findings.iter().any(|one| one.kind == FindingKind::OutOfBounds);
        return Vec::from_iter(difference("an overrun", has_overrun, true));
    }
    let mut found = Vec::from_iter(difference("findings", remarks(&expected), remarks(&outcome)));
    if !expected.findings.is_empty() {
        return found;
    }
    found.extend(difference("printed", &expected.printed, &outcome.printed));
    for (parameter, (nvrtc, page)) in
        kernel.parameters.iter().zip(expected_buffers.iter().zip(&buffers))
    {
        let name = parameter.name().unwrap_or("a buffer");
        let declaration = parameter.declaration.as_deref().unwrap_or_default();
        found.extend(match (floats(declaration, nvrtc), floats(declaration, page)) {
            (Some(nvrtc), Some(page)) => difference_in_floats(name, &nvrtc, &page),
            _ => {
                let at = nvrtc.iter().zip(page).position(|(a, b)| a != b);
                at.and_then(|at| difference(&format!("byte {at} of {name}"), nvrtc[at], page[at]))
            }
        });
    }
    found
}

fn summary(finding: &Finding) -> String {
    let lines: Vec<_> = finding.sites.iter().filter_map(|site| site.line).collect();
    format!("{:?} at {lines:?}", finding.kind)
}

fn floats(declaration: &str, bytes: &[u8]) -> Option<Vec<f64>> {
    if declaration.contains("double") {
        return Some(bytes.as_chunks().0.iter().map(|one| f64::from_le_bytes(*one)).collect());
    }
    let singles = bytes.as_chunks().0.iter().map(|one| f32::from_le_bytes(*one).into());
    declaration.contains("float").then(|| singles.collect())
}

/// The simulator's own tests expect a tight launch: 2 blocks of 64 threads, for 100 elements. Other
/// kernels get one block and room to spare, so that most run to their end.
fn run(module: &Module, kernel: &Kernel, is_tight: bool) -> (Outcome, Vec<Vec<u8>>) {
    let (blocks, elements) = if is_tight { (2, 100) } else { (1, 16_384) };
    let is_buffer = |kind| matches!(kind, ParameterKind::Pointer | ParameterKind::PointerOrInteger);
    // An image of 10 by 10, or a volume of 4 by 4 by 4, fits too.
    let sizes = kernel.parameters.iter().filter(|one| one.kind == ParameterKind::Integer).count();
    let size: u64 = [100, 100, 10].get(sizes).copied().unwrap_or(4);
    let mut contents = Vec::new();
    for parameter in &kernel.parameters {
        let declaration = parameter.declaration.as_deref().unwrap_or_default();
        contents.push(match (parameter.kind, parameter.bytes) {
            (kind, _) if is_buffer(kind) => counting(declaration, elements),
            (ParameterKind::Float, 4) => 1.5f32.to_le_bytes().into(),
            (ParameterKind::Float, _) => 1.5f64.to_le_bytes().into(),
            (_, bytes) => size.to_le_bytes().into_iter().cycle().take(bytes).collect(),
        });
    }
    let mut arguments = Vec::new();
    for (parameter, bytes) in kernel.parameters.iter().zip(&mut contents) {
        arguments.push(if is_buffer(parameter.kind) {
            Arg::Buffer(bytes)
        } else {
            Arg::Value(bytes)
        });
    }
    let mut launch = Launch::new([blocks, 1, 1], [64, 1, 1]);
    launch.budget = 2_000_000;
    launch.shared_bytes = 1024;
    let own = module.kernels().iter().find(|own| symbol(own) == symbol(kernel)).unwrap();
    let outcome = module.run(&own.name, &launch, &mut arguments).unwrap();
    (outcome, contents)
}

fn counting(declaration: &str, elements: u16) -> Vec<u8> {
    let bytes_of = |number: u16| match declaration {
        _ if declaration.contains("double") => f64::from(number).to_le_bytes().to_vec(),
        _ if declaration.contains("float") => f32::from(number).to_le_bytes().to_vec(),
        _ if declaration.contains("long") => u64::from(number).to_le_bytes().to_vec(),
        _ => u32::from(number).to_le_bytes().to_vec(),
    };
    (0..elements).map(|index| index % 100).flat_map(bytes_of).collect()
}
