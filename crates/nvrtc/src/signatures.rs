//! The types of the kernels' parameters. Optimised PTX does not have them, so a debug build is asked.

use std::collections::BTreeSet;
use std::fmt::Write;

use first_kernel_compilation::Error;
use first_kernel_cuda_source::lexer::{code_only, directive};
use first_kernel_dwarf::DebugInfo;
use first_kernel_ptx::names::launch_name;
use first_kernel_types::Signatures;

const PROBE: &str = "first_kernel_probe_";

/// `built` is the PTX to describe. `debug_build` gives that of the source with some text after it, if
/// that compiles.
pub fn ask(
    built: &str,
    debug_build: impl Fn(&str) -> Result<Option<String>, Error>,
) -> Result<Signatures, Error> {
    let describe = |ending: &str| {
        let read = |ptx: String| first_kernel_dwarf::read(&ptx).map_err(Error::damaged);
        Ok::<_, Error>(debug_build(ending)?.map(read).transpose()?.map(with_probed_parameters))
    };
    // Some code compiles only when it is optimised, such as `asm` that needs a folded constant.
    let Some(mut info) = describe("")? else { return Ok(Signatures::new()) };
    let functions = first_kernel_ptx::parse(built)?.functions;
    let kernels =
        Vec::from_iter(functions.iter().filter(|one| one.is_kernel && !one.parameters.is_empty()));
    let is_undescribed = |name: &&str| info.kernels.get(*name).is_none_or(Vec::is_empty);
    let probes =
        String::from_iter(kernels.iter().map(|one| one.name).filter(is_undescribed).map(probe));
    if !probes.is_empty() {
        info = describe(&probes)?.unwrap_or(info);
    }
    if let Some(uses) = uses_of_incomplete_structs(&info) {
        info = describe(&(probes + &uses))?.unwrap_or(info);
    }

    let mut signatures = Signatures::new();
    for kernel in kernels {
        let Some((symbol, parameters)) = info.kernels.remove_entry(kernel.name) else { continue };
        let parameters = parameters.into_iter().map(|(name, id)| info.types.parameter(name, id));
        signatures.insert(symbol, parameters.collect());
    }
    Ok(signatures)
}

/// A kernel that comes whole from a macro has no lines, and a debug build fails if it calls a function.
pub fn with_empty_kernels_in_macros(text: &str) -> String {
    let mut changed = String::new();
    for line in text.replace("\\\n", "").split_inclusive('\n') {
        if directive(line, "define").is_none() || !line.contains("__global__") {
            changed += line;
            continue;
        }
        let (code, mut depth, mut is_in_a_kernel) = (code_only(line), 0, false);
        for (at, c) in line.char_indices() {
            let rest = code.get(at..).unwrap_or_default();
            is_in_a_kernel |= rest.starts_with("__global__");
            if is_in_a_kernel && rest.starts_with('}') {
                depth -= 1;
                is_in_a_kernel = depth > 0;
            }
            changed.extend((depth <= 0 || c == '\n').then_some(c));
            depth += i32::from(is_in_a_kernel && rest.starts_with('{'));
        }
    }
    changed
}

/// NVRTC lists no parameters for such a kernel. A pointer to it has their types.
fn probe(symbol: &str) -> String {
    let parameters = format!("decltype(&{}) p, bool* is_set", launch_name(symbol));
    format!("\n\nextern \"C\" __global__ void {PROBE}{symbol}({parameters}) {{ *is_set = p; }}")
}

fn with_probed_parameters(mut info: DebugInfo) -> DebugInfo {
    for (name, parameters) in info.kernels.clone() {
        let types = parameters.first().and_then(|(_, id)| info.types.function_behind(*id));
        if let (Some(symbol), Some(types)) = (name.strip_prefix(PROBE), types) {
            info.kernels.insert(symbol.into(), types.iter().map(|id| (None, *id)).collect());
        }
    }
    info
}

/// NVRTC describes a struct only if some code looks inside one, so this is such code.
fn uses_of_incomplete_structs(info: &DebugInfo) -> Option<String> {
    const SIZE: &str = "\n
template <class T> __device__ auto first_kernel_size(T* p, int) -> decltype(sizeof(T)) { return sizeof(*p); }
template <class T> __device__ unsigned first_kernel_size(T* p, ...) { return 0; }\n";
    let parameters = info.kernels.values().flatten();
    let names =
        BTreeSet::from_iter(parameters.filter_map(|(_, id)| info.types.incomplete_struct(*id)));
    let mut code = SIZE.to_owned();
    for (index, name) in names.iter().enumerate() {
        let name = name.replace("(anonymous namespace)::", "");
        let _ = writeln!(
            code,
            "__global__ void first_kernel_use{index}({name}* p, unsigned* n) {{ *n = first_kernel_size(p, 0); }}"
        );
    }
    (!names.is_empty()).then_some(code)
}
