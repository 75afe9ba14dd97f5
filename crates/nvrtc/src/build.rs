//! From a request to PTX, or to a report of why there is none.

use crate::call::{self, Input, Output};
use crate::find::how_to_install;
use crate::log::Message;
use crate::prelude::Prelude;
use crate::{Nvrtc, absent, log, ptx, report, signatures, toolkit};
use first_kernel_compilation::{Compiled, DEFAULT_TARGET, Error, Version};
use first_kernel_compilation::{File, Request};
use first_kernel_cuda_source::host_code::HostCode;
use first_kernel_cuda_source::listing::Listing;
use first_kernel_cuda_source::{includes, items, stand_ins};
use first_kernel_types::attach_signatures;

const AMPERE: Version = Version(8, 0);
const NEEDS_AMPERE: [&str; 3] = ["bfloat16", "__reduce_", "_relu"];
const DEBUG: [&str; 2] = ["-G", "--device-debug"];
const LINES: [&str; 2] = ["-lineinfo", "--generate-line-info"];
const PRELUDE: &str = "first_kernel/prelude.h";
/// NVRTC stops at a missing header or at 100 errors, so a whole program takes several.
const MOST_RETRIES: usize = 30;

struct Build<'a> {
    nvrtc: &'a Nvrtc,
    request: Request<'a>,
    files: &'a [File<'a>],
    listing: &'a Listing<'a>,
    options: Vec<String>,
    has_nvidias_headers: bool,
    prelude: Prelude,
    host_code: HostCode<'a>,
}

/// Source that needs more than the usual target gets it, if the device has it. The simulator does.
pub fn run(nvrtc: &Nvrtc, request: Request) -> Result<Compiled, Error> {
    let mentions = |word: &&str| request.files().iter().any(|file| file.text.contains(word));
    let can_raise = request.target == DEFAULT_TARGET && request.highest_target >= AMPERE;
    let for_ampere = || attempt(nvrtc, Request { target: AMPERE, ..request });
    // For an older card such a copy becomes an ordinary one, which hides a missing wait. The
    // simulator lacks the other way to wait.
    if can_raise
        && mentions(&"memcpy_async")
        && let Ok(compiled) = for_ampere()
        && !compiled.ptx.contains("mbarrier")
    {
        return Ok(compiled);
    }
    let result = attempt(nvrtc, request);
    if result.is_err() && can_raise && NEEDS_AMPERE.iter().any(mentions) {
        for_ampere()
    } else {
        result
    }
}

fn attempt(nvrtc: &Nvrtc, request: Request) -> Result<Compiled, Error> {
    let files = request.files();

    let mut options = options(nvrtc, &request);
    let folders = toolkit::header_folders(&nvrtc.file);
    for folder in &folders {
        options.push(format!("--include-path={}", folder.display()));
    }
    let listing = Listing::of(&files);
    let tokens = items::tokens_by_file(&listing);
    let mut items = Vec::new();
    for file in &tokens {
        items.extend(items::split(file));
    }
    let build = Build {
        nvrtc,
        request,
        files: &files,
        listing: &listing,
        options,
        has_nvidias_headers: !folders.is_empty(),
        prelude: Prelude::default(),
        host_code: HostCode::new(&listing, &items),
    };
    build.run()
}

fn options(nvrtc: &Nvrtc, request: &Request) -> Vec<String> {
    let mut options = Vec::new();
    let names_a_target =
        |option: &String| option.starts_with("-arch") || option.starts_with("--gpu-architecture");
    if !request.options.iter().any(names_a_target) {
        let Version(major, minor) = request.target;
        options.push(format!("--gpu-architecture=compute_{major}{minor}"));
    }
    // From 12.9 on, NVRTC's cache calls into whichever driver loads, and crashes on a bad one.
    if nvrtc.version >= Version(12, 9) {
        options.push("--no-cache".into());
    }
    options.extend_from_slice(request.options);
    // Findings need line information. `-G` brings its own.
    let with_lines = [DEBUG, LINES].concat();
    if !options.iter().any(|option| with_lines.contains(&option.as_str())) {
        options.push(if request.optimise { "-lineinfo" } else { "-G" }.into());
    }
    options
}

impl Build<'_> {
    fn run(mut self) -> Result<Compiled, Error> {
        let mut output = self.compile(&self.host_code.remaining_texts(), self.options.clone())?;
        let mut messages = log::parse(&output.log);
        for _ in 0..MOST_RETRIES {
            let errors = Vec::from_iter(messages.iter().filter_map(Message::complaint));
            if !self.prelude.learn(&messages, &output.ptx) && !self.host_code.learn(&errors) {
                break;
            }
            output = self.compile(&self.host_code.remaining_texts(), self.options.clone())?;
            messages = log::parse(&output.log);
        }
        let listing = self.listing;
        let file_name = self.request.file_name;
        if !output.succeeded {
            let errors =
                report::errors(&messages, listing, self.has_nvidias_headers, self.request.caller);
            let errors = if errors.is_empty() { output.log.trim() } else { &errors };
            return Err(Error::in_source(format!("{file_name} does not compile\n{errors}")));
        }
        if output.ptx.is_empty() {
            return Err(Error::in_source(format!(
                "with these options, NVRTC makes no PTX of {file_name}"
            )));
        }
        let mut warnings = Vec::from_iter(self.host_code.warning().map(report::Entry::from));
        // What only the host used now looks unused.
        let has_host_code = !warnings.is_empty();
        // So does a `static` kernel, since its launch is elsewhere.
        let is_on_a_kernel = |message: &Message| {
            let line = message.place.as_ref().and_then(|place| listing.find(place));
            line.is_some_and(|line| listing.lines[line].code.contains("__global__"))
        };
        messages.retain(|message| {
            !(message.is_about_unused() && (has_host_code || is_on_a_kernel(message)))
        });
        warnings.extend(report::warnings(&messages, listing));
        warnings.extend(absent::kernels(listing, &output.ptx, self.request.caller));
        let instances: Vec<_> =
            self.request.instances.iter().cloned().zip(output.symbols).collect();
        let signatures =
            signatures::ask(&output.ptx, |ending| self.debug_build(ending, &output.ptx))?;
        let ptx = attach_signatures(&ptx::without_folders(&output.ptx), &signatures);
        Ok(Compiled {
            ptx,
            warnings: warnings.iter().map(report::Entry::diagnostic).collect(),
            instances,
        })
    }

    /// `built` is the PTX that was asked for, which may be a debug build already.
    fn debug_build(&self, ending: &str, built: &str) -> Result<Option<String>, Error> {
        let mut options = self.options.clone();
        if !options.iter().any(|option| DEBUG.contains(&option.as_str())) {
            options.retain(|option| !LINES.contains(&option.as_str()));
            options.push(DEBUG[0].into());
        } else if ending.is_empty() {
            return Ok(Some(built.into()));
        }
        let mut texts = self.host_code.remaining_texts();
        texts.iter_mut().for_each(|text| *text = signatures::with_empty_kernels_in_macros(text));
        texts[0] += ending;
        let output = self.compile(&texts, options)?;
        Ok(output.succeeded.then_some(output.ptx))
    }

    /// `texts` stand for the source and its headers.
    fn compile(&self, texts: &[String], mut options: Vec<String>) -> Result<Output, Error> {
        let mut files = Vec::new();
        for (file, text) in self.files.iter().zip(texts) {
            files.push(File { name: file.name, path: file.path.clone(), text });
        }
        let mut headers = includes::all(&files, self.has_nvidias_headers);
        let prelude = self.prelude.text();
        if !prelude.is_empty() {
            headers.push(stand_ins::ours(PRELUDE, &prelude));
            options.insert(0, format!("--pre-include={PRELUDE}"));
        }
        let input = Input {
            path: &self.files[0].path,
            source: &texts[0],
            headers: &headers,
            options: &options,
            instances: self.request.instances,
        };
        call::compile(self.nvrtc.library, &input).map_err(|error| {
            Error::Broken(format!(
                "{} is not a working NVRTC: {error}\nhelp: {}",
                self.nvrtc.file.display(),
                how_to_install()
            ))
        })
    }
}
