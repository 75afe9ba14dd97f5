//! What a debugger needs to know of the checking build.

use first_kernel_types::debug::Types;
use first_kernel_types::variables::{Array, Variables};
use first_kernel_types::{Field, Kind, Layout, Number};

use crate::llvm::lines::Lines;
use crate::llvm::metadata::{Metadata, id};
use crate::llvm::scopes::Scopes;
use crate::llvm::{self, Global, Module, Space};
use crate::ptx::symbol;

/// Annotates the module's functions, and gives the variables that the annotations refer to.
/// Optimised code has only its arrays.
pub fn describe(module: &mut Module, is_optimised: bool) -> Variables {
    let Module { metadata, types, functions, globals, .. } = module;
    let lines = Lines::of(metadata);
    let mut scopes = Scopes::new(metadata, &lines, types);
    for function in functions.iter_mut().filter(|_| !is_optimised) {
        function.annotations = scopes.annotate(function);
    }
    let arrays = globals.iter().filter_map(|global| array(global, metadata, &lines, types));
    Variables { arrays: arrays.collect(), locals: scopes.locals }
}

fn array(global: &Global, metadata: &Metadata, lines: &Lines, types: &Types) -> Option<Array> {
    let symbol = symbol(global.name);
    if global.space == Space::Shared && global.initial.is_none() {
        return Some(Array { symbol, element: dynamic_element(global)?, width: None });
    }
    let expression = metadata.get(global.text.metadata("!dbg").and_then(id))?;
    let variable = metadata.get(expression.link("var"))?;
    // A string literal has no name.
    lines.file_of(variable).and(variable.value("name"))?;
    let (element, width) = types.element(variable.link("type"));
    Some(Array { symbol, element: element.filter(|layout| layout.obstacle().is_none())?, width })
}

/// An `extern __shared__` array has no debug information, and the IR's integers have no sign.
fn dynamic_element(global: &Global) -> Option<Layout> {
    let llvm::Kind::Array(_, element) = &global.ty.kind else { return None };
    let mut fields = Vec::new();
    for (offset, ty) in element.scalars().ok()? {
        let bytes = ty.bytes as usize;
        let number =
            if ty.is_float() { Number::float(bytes) } else { Number::integer(bytes, bytes > 1) };
        fields.push(Field { number: number?, offset: offset as usize });
    }
    let kind = if fields.len() == 1 { Kind::Number } else { Kind::Struct };
    let bytes = element.bytes as usize;
    (!fields.is_empty()).then(|| Layout {
        name: String::new(),
        bytes,
        kind,
        fields,
        parts: Vec::new(),
    })
}
