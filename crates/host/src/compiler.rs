//! CUDA C++ to PTX, with the reader's own headers, defines, options and templates.

use std::sync::Arc;

use cudarc::driver::CudaContext;
use cudarc::nvrtc::Ptx;
use first_kernel_compilation::{self as compilation, Header, Request, Version, normalise};

use crate::checking_build::attach_settings;
use crate::cpp::Cpp;
use crate::error::Error;
use crate::{compile_rust, device};

/// Compiles a kernel that needs more than [`compile`](crate::compile) gives it: headers of your
/// own, defines, NVRTC's options, or a template's instance.
///
/// It compiles for the card's own compute capability, or the nearest below that NVRTC knows. It
/// always needs a compiler. On the simulator clang can replace NVRTC, and takes only the options
/// that define macros.
///
/// ```no_run
/// # use first_kernel_host as first_kernel;
/// let source = r#"
///     #include "step.h"
///     template <class T> __global__ void count(T* out) { out[threadIdx.x] = step(threadIdx.x); }
/// "#;
/// let ctx = first_kernel::open()?;
/// let compiled = first_kernel::Compiler::new(&ctx)
///     .header("step.h", "__device__ int step(int i) { return i * STEP; }")
///     .define("STEP", 3)
///     .option("--use_fast_math")
///     .instance("count<float>")
///     .compile("count.cu", source)?;
/// let module = ctx.load_module(compiled.ptx())?;
/// let kernel = module.load_function(compiled.name_of("count<float>")?)?;
/// # Ok::<(), first_kernel::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Compiler {
    ctx: Arc<CudaContext>,
    headers: Vec<Header>,
    options: Vec<String>,
    instances: Vec<String>,
}

/// What a [`Compiler`] made.
#[derive(Clone, Debug)]
pub struct Compiled {
    ptx: String,
    instances: Vec<(String, String)>,
}

impl Compiler {
    /// A compiler for this context's device.
    pub fn new(ctx: &Arc<CudaContext>) -> Self {
        Self { ctx: ctx.clone(), headers: Vec::new(), options: Vec::new(), instances: Vec::new() }
    }

    /// Lets the source, and other headers, say `#include "name"`. No file is read, so pass
    /// `include_str!("name")` as the text. It replaces any other header of that name.
    pub fn header(mut self, name: &str, text: &str) -> Self {
        self.headers.retain(|header| header.name != name);
        self.headers.push(Header { name: name.into(), text: normalise(text) });
        self
    }

    /// Acts as `#define name value` above the source. The value is written as Rust displays it,
    /// so for a `float` pass text such as `"2.0f"`.
    pub fn define(self, name: &str, value: impl std::fmt::Display) -> Self {
        self.option(&format!("--define-macro={name}={value}"))
    }

    /// Adds one of NVRTC's options, such as `--use_fast_math`. With `-arch=compute_80`, or the
    /// like, you choose the target yourself.
    pub fn option(mut self, option: &str) -> Self {
        self.options.push(option.into());
        self
    }

    /// Makes a kernel from a template, such as `scale<float, 4>`. [`Compiled::name_of`] then gives
    /// the name to load it by. This also serves a kernel that lacks `extern "C"`.
    pub fn instance(mut self, instance: &str) -> Self {
        if !self.instances.iter().any(|earlier| earlier == instance) {
            self.instances.push(instance.into());
        }
        self
    }

    /// Compiles `source`, which messages call `file_name`. Warnings go to standard error.
    ///
    /// # Errors
    /// If the source does not compile, if it or a header is over 1 MiB, if NVRTC refuses an
    /// option, or if no compiler is installed.
    pub fn compile(&self, file_name: &str, source: &str) -> Result<Compiled, Error> {
        let source = normalise(source);
        let request = Request {
            options: &self.options,
            headers: &self.headers,
            instances: &self.instances,
            ..Request::new(file_name, &source)
        };
        let compiled = compile_for_device(&self.ctx, &request, false)?;
        compiled.print_warnings();
        let ptx = attach_settings(&request.with_sources(&compiled.ptx), &request);
        Ok(Compiled { ptx, instances: compiled.instances })
    }
}

/// Sets the request's target to the context's own card, and compiles it as C++ or as Rust.
pub fn compile_for_device(
    ctx: &CudaContext,
    request: &Request,
    is_rust: bool,
) -> Result<compilation::Compiled, compilation::Error> {
    if is_rust {
        return compile_rust::shipped_or_afresh(request);
    }
    let compiler = Cpp::find()
        .map_err(|why| why.after(&format!("{} must be compiled, but ", request.file_name)))?;
    let Cpp::Nvrtc(nvrtc) = compiler else { return compiler.compile(request) };
    let (major, minor) = ctx
        .compute_capability()
        .map_err(|error| compilation::Error::Broken(Error::from(error).to_string()))?;
    let target = nvrtc.target_for_card(Version(major, minor));
    let highest_target = device::request(request.file_name, request.source).highest_target;
    nvrtc.compile(&Request { target, highest_target, ..*request })
}

impl Compiled {
    /// For cudarc's `load_module`, or `CheckedKernel::load`.
    pub fn ptx(&self) -> Ptx {
        Ptx::from_src(&self.ptx)
    }

    /// The name to load an instance by.
    ///
    /// # Errors
    /// If [`Compiler::instance`] was not given exactly this text.
    pub fn name_of(&self, instance: &str) -> Result<&str, Error> {
        let mut message = format!("`{instance}` was not given to `Compiler::instance`");
        for (given, name) in &self.instances {
            if given == instance {
                return Ok(name);
            }
            message += &format!("\nnote: `{given}` was");
        }
        Err(Error::Launch(message))
    }
}
