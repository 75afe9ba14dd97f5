//! From a file and its headers to PTX.

use std::sync::Arc;

use first_kernel::cudarc::driver::CudaContext;
use first_kernel::cudarc::nvrtc::Ptx;
use first_kernel::{Compiler, Error, compile_rust_with_modules};
use first_kernel_sim::Module;

use super::files::File;
use first_kernel_runner::report::Refusal;

pub struct Program {
    pub ptx: Ptx,
    pub module: Module,
    /// Each instance of a template, with its name in the PTX.
    pub instances: Vec<(String, String)>,
}

pub fn compile(
    ctx: &Arc<CudaContext>,
    file: &File,
    headers: &[File],
    instances: &[String],
) -> Result<Program, Refusal> {
    if file.is_rust() {
        return compile_rust(file, headers);
    }
    let mut compiler = Compiler::new(ctx);
    for header in headers {
        compiler = compiler.header(&header.name, &header.text);
    }
    for instance in instances {
        compiler = compiler.instance(instance);
    }
    let compiled = compiler.compile(&file.name, &file.text).map_err(|error| match error {
        Error::Source(log) if log.contains("cannot open source file") && log.contains("#include \"") => Refusal::mistake(format!(
            "{}\nnote: `run` looks for a header in quotes from the folder of the file that includes it",
            log.trim_end()
        )),
        Error::Source(log) => Refusal::mistake(log),
        _ => Refusal::cannot_tell(format!("{} must be compiled, but {error}", file.name)),
    })?;
    let mut symbols = Vec::new();
    for instance in instances {
        let symbol = compiled.name_of(instance).map_err(Refusal::cannot_tell)?;
        symbols.push((instance.clone(), symbol.to_owned()));
    }
    let ptx = compiled.ptx();
    let module = Module::parse(&ptx.to_src()).map_err(Refusal::of_module)?;
    Ok(Program { ptx, module, instances: symbols })
}

fn compile_rust(file: &File, modules: &[File]) -> Result<Program, Refusal> {
    let modules = Vec::from_iter(modules.iter().map(|module| (module.stem(), &*module.text)));
    let ptx =
        compile_rust_with_modules(&file.name, &file.text, &modules).map_err(
            |error| match error {
                Error::Source(log) => {
                    Refusal::mistake(format!("{} does not compile\n\n{log}", file.name))
                }
                _ => Refusal::cannot_tell(error),
            },
        )?;
    let module = Module::parse(&ptx.to_src()).map_err(Refusal::of_module)?;
    Ok(Program { ptx, module, instances: Vec::new() })
}
