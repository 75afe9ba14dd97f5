//! A kernel's signature, and the shared memory that it can reach.

use super::too_large;
use crate::lineage::Lineage;
use crate::program::Program;
use crate::signature::{Kernel, Parameter, ParameterKind};
use crate::{Declaration, Error, card, names, ptx};

pub fn describe(
    program: &Program,
    kernel: &ptx::Function,
    function: usize,
) -> Result<Kernel, Error> {
    let reachable = reachable(program, function);
    let is_used = |array: &usize| {
        reachable.iter().any(|&function| program.functions[function].uses_shared.contains(array))
    };
    let uses_shared: Vec<usize> = (0..program.shared.len()).filter(is_used).collect();
    let stores = reachable.iter().flat_map(|&function| &program.functions[function].stores);
    let stores = Lineage(stores.fold(0, |all, store| all | store.0));
    let shared_bytes =
        uses_shared.iter().fold(0usize, |sum, &i| sum.saturating_add(program.shared[i].bytes));
    if shared_bytes > card::SHARED_PER_BLOCK
        && let Some(largest) =
            uses_shared.iter().map(|&i| &program.shared[i]).max_by_key(|array| array.bytes)
    {
        let name = names::short_name(kernel.name);
        return Err(too_large::shared(&name, shared_bytes, largest));
    }
    // The lengths of a Rust kernel's slices follow the parameters that it declares.
    let lengths = |all: &[Declaration]| {
        all.iter().filter(|one| one.rust.is_some() && one.indirections > 0).count()
    };
    let declarations = program
        .sources
        .parameters(kernel.name)
        .filter(|all| all.len() + lengths(all) == kernel.parameters.len());
    let count = declarations.as_ref().map_or(kernel.parameters.len(), Vec::len);
    let parameters = kernel.parameters[..count].iter().enumerate().map(|(index, variable)| {
        let declared = declarations.as_ref().map(|all| all[index].clone());
        Parameter {
            bytes: variable.bytes,
            kind: kind(variable, declared.as_ref()),
            declaration: declared.as_ref().map(|declared| declared.text.clone()),
            declared,
        }
    });
    let functions = || reachable.iter().map(|&function| &program.functions[function]);
    let axes = functions().flat_map(|one| &one.lineage).fold(1, |all, one| all | one.axes());
    Ok(Kernel {
        dimensions: axes.ilog2() as usize + 1,
        name: kernel.name.into(),
        parameters: parameters.collect(),
        shared_bytes,
        is_rust: program.sources.is_rust,
        function,
        max_threads: kernel.max_threads,
        uses_shared,
        stores,
        polls: functions().any(|one| one.polling.has_loop)
            && functions().any(|one| one.polling.has_read),
        has_fence: functions().any(|one| one.has_fence),
        local_bytes: functions().map(|one| one.local_bytes).sum(),
    })
}

fn kind(variable: &ptx::Variable, declared: Option<&Declaration>) -> ParameterKind {
    if variable.is_array {
        return ParameterKind::Struct;
    }
    if variable.type_name.starts_with('f') {
        return ParameterKind::Float;
    }
    if variable.bytes != 8 {
        return ParameterKind::Integer;
    }
    let Some(declared) = declared else { return ParameterKind::PointerOrInteger };
    if declared.indirections > 0 {
        return ParameterKind::Pointer;
    }
    if declared.number.is_some() { ParameterKind::Integer } else { ParameterKind::PointerOrInteger }
}

/// The kernel and every function that it may call.
fn reachable(program: &Program, kernel: usize) -> Vec<usize> {
    let mut is_seen = vec![false; program.functions.len()];
    let mut seen = Vec::new();
    let mut waiting = vec![kernel];
    let mut pointed_to = &program.pointed_to[..];
    while let Some(index) = waiting.pop() {
        if is_seen[index] {
            continue;
        }
        is_seen[index] = true;
        seen.push(index);
        let function = &program.functions[index];
        waiting.extend(&function.uses_functions);
        if function.calls_through_pointer {
            waiting.extend(std::mem::take(&mut pointed_to));
        }
    }
    seen
}
