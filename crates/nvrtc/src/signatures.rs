//! The types of the kernels' parameters. Optimised PTX does not have them, so a debug build is asked.

use std::collections::BTreeSet;
use std::fmt::Write;

use first_kernel_compilation::Error;
use first_kernel_dwarf::DebugInfo;
use first_kernel_ptx::names::launch_name;
use first_kernel_types::Signatures;

const PROBE: &str = "first_kernel_probe_";

/// `debug_build` gives the PTX of the source with some text after it, if that compiles.
pub fn ask(
    debug_build: impl Fn(&str) -> Result<Option<String>, Error>,
) -> Result<Signatures, Error> {
    let describe = |ending: &str| {
        let read = |ptx: String| first_kernel_dwarf::read(&ptx).map_err(Error::damaged);
        Ok::<_, Error>(debug_build(ending)?.map(read).transpose()?.map(with_probed_parameters))
    };
    // Some code compiles only when it is optimised, such as `asm` that needs a folded constant.
    let Some(mut info) = describe("")? else { return Ok(Signatures::new()) };
    let kernels = BTreeSet::from_iter(info.kernels.keys().cloned());
    let probes = probes(&info);
    if !probes.is_empty() {
        info = describe(&probes)?.unwrap_or(info);
    }
    if let Some(uses) = uses_of_incomplete_structs(&info) {
        info = describe(&(probes + &uses))?.unwrap_or(info);
    }

    let mut signatures = Signatures::new();
    for (symbol, parameters) in
        info.kernels.into_iter().filter(|(symbol, _)| kernels.contains(symbol))
    {
        let parameters = parameters.into_iter().map(|(name, id)| info.types.parameter(name, id));
        signatures.insert(symbol, parameters.collect());
    }
    Ok(signatures)
}

/// NVRTC lists no parameters for a kernel that comes whole from a macro. A pointer to it has their types.
fn probes(info: &DebugInfo) -> String {
    let probe = |symbol: &String| {
        let parameters = format!("decltype(&{}) p, bool* is_set", launch_name(symbol));
        format!("\n\nextern \"C\" __global__ void {PROBE}{symbol}({parameters}) {{ *is_set = p; }}")
    };
    info.undescribed.iter().map(probe).collect()
}

fn with_probed_parameters(mut info: DebugInfo) -> DebugInfo {
    for symbol in &info.undescribed {
        let pointer = info.kernels.get(&format!("{PROBE}{symbol}")).and_then(|all| all.first());
        if let Some(types) = pointer.and_then(|(_, id)| info.types.function_behind(*id)) {
            info.kernels.insert(symbol.clone(), types.iter().map(|id| (None, *id)).collect());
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
