//! What a program gets when it calls NVRTC: NVRTC's own answer, with the source for reports.

use std::path::{Path, PathBuf};
use std::sync::Once;

use first_kernel_clang::Clang;
use first_kernel_compilation::{Error, Header, Request, Version, normalise};
use first_kernel_cuda_source::lexer::included;
use first_kernel_nvrtc::{Input, Nvrtc};
use first_kernel_sim::driver::exec::{Built, Compiler, Source};

use crate::source;

const MOST_HEADERS: usize = 100;
const LINE_OPTIONS: [&str; 4] = ["-lineinfo", "--generate-line-info", "-G", "--device-debug"];

pub struct Compilers;

impl Compiler for Compilers {
    fn version(&self) -> [i32; 2] {
        let Version(major, minor) = nvrtc().map_or(Version(12, 0), |nvrtc| nvrtc.version);
        [major, minor]
    }

    fn compile(&self, source: &Source) -> Built {
        let (text, headers) = (normalise(&source.text), own_headers(source));
        let request = Request {
            headers: &headers,
            options: &source.options,
            instances: &source.instances,
            ..Request::new(&source.name, &text)
        };
        let built = match nvrtc() {
            Ok(nvrtc) => with_nvrtc(nvrtc, source),
            Err(Error::NotInstalled(_)) => with_clang(&request),
            Err(error) => Err(error),
        };
        let mut built =
            built.unwrap_or_else(|error| Built { log: error.to_string(), ..Built::default() });
        built.ptx = built.ptx.map(|ptx| request.with_sources(&ptx));
        built.checking = built.ptx.as_ref().and_then(|_| checking_build(request));
        built
    }
}

fn nvrtc() -> Result<&'static Nvrtc, Error> {
    if Nvrtc::is_worth_installing() {
        let failed = |error| Error::Broken(format!("NVRTC could not be installed: {error:#}"));
        first_kernel_nvrtc::set_up().map_err(failed)?;
    }
    Nvrtc::find()
}

fn include_folder(option: &str) -> Option<&Path> {
    let folder = option.strip_prefix("--include-path").or(option.strip_prefix("-I"))?;
    Some(Path::new(folder.trim_start_matches(['=', ' '])))
}

/// It adds nothing that would let a source compile here and fail on a machine with the CUDA Toolkit.
fn with_nvrtc(nvrtc: &Nvrtc, source: &Source) -> Result<Built, Error> {
    let mut options = source.options.clone();
    if !options.iter().any(|option| LINE_OPTIONS.contains(&option.as_str())) {
        options.push(LINE_OPTIONS[0].into());
    }
    let is_an_absent_toolkit = |folder: &Path| {
        !folder.exists() && folder.to_string_lossy().to_lowercase().contains("cuda")
    };
    if source.options.iter().filter_map(|option| include_folder(option)).any(is_an_absent_toolkit) {
        options
            .extend(nvrtc.header_folders().iter().map(|folder| format!("-I{}", folder.display())));
    }
    let Source { name: path, text, headers, instances, .. } = source;
    let output = nvrtc.compile_as_given(&Input {
        path,
        source: text,
        headers,
        options: &options,
        instances,
    })?;
    let ptx = output.succeeded.then_some(output.ptx);
    Ok(Built { ptx, log: output.log, symbols: output.symbols, checking: None })
}

/// For a system with no NVRTC.
fn with_clang(request: &Request) -> Result<Built, Error> {
    let compiled = Clang::find_or_install()?.compile(request)?;
    let symbols = compiled.instances.into_iter().map(|(_, symbol)| symbol).collect();
    Ok(Built { ptx: Some(compiled.ptx), symbols, ..Built::default() })
}

fn checking_build(request: Request) -> Option<String> {
    static NOTE: Once = Once::new();
    let request = Request { optimise: false, ..request };
    match Clang::find_or_install().and_then(|clang| clang.compile(&request)) {
        Ok(compiled) => Some(request.with_sources(&compiled.ptx)),
        Err(error) => {
            NOTE.call_once(|| eprintln!("note: {}", error.as_note()));
            None
        }
    }
}

/// Those that the program gave, and those in quotation marks that NVRTC finds on the disk.
fn own_headers(source: &Source) -> Vec<Header> {
    let given = source.options.iter().filter_map(|option| include_folder(option));
    let mut folders = Vec::from_iter(given.map(PathBuf::from));
    folders.retain(|folder| !folder.join("cuda_fp16.h").exists());
    folders.insert(0, Path::new(&source.name).parent().unwrap_or(Path::new("")).into());
    let normal =
        |header: &Header| Header { name: header.name.clone(), text: normalise(&header.text) };
    let mut headers = Vec::from_iter(source.headers.iter().map(normal));
    let mut unread = vec![source.text.clone()];
    while let Some(text) = unread.pop().filter(|_| headers.len() < MOST_HEADERS) {
        for name in text.lines().filter(|line| line.contains('"')).filter_map(included) {
            let found = folders.iter().find_map(|folder| source::read(&folder.join(name)).ok());
            if let Some(text) = found.filter(|_| headers.iter().all(|known| known.name != name)) {
                unread.push(text.clone());
                headers.push(Header { name: name.into(), text: normalise(&text) });
            }
        }
    }
    headers
}
