//! A file's kernels, by the names and types that its source gives them.

use std::cell::OnceCell;

use first_kernel_sim::{self as sim, Declaration, Layout, Module, ParameterKind, Scalar};

use super::templates::stem;

pub const UNKNOWN_IN_RUST: &str =
    "a type other than a number, an array, or a `#[repr(C)]` struct with named fields of those";

pub struct Signature<'a> {
    /// As the source would launch it, such as `maths::scale<3>`.
    pub name: String,
    pub kernel: &'a sim::Kernel,
    source: &'a str,
    /// Each type takes a pass over the source, so only a kernel that is launched or shown has them read.
    parameters: OnceCell<Vec<Parameter>>,
}

pub struct Parameter {
    pub name: String,
    /// Its declaration in backticks, or else its place, for a message.
    pub label: String,
    pub takes: Takes,
    pub is_rust: bool,
}

pub enum Takes {
    /// The elements have no layout if their type cannot be read.
    Buffer {
        element: Option<Layout>,
        is_const: bool,
    },
    Value(Layout),
    /// Eight bytes whose declaration cannot be read: an address or an integer.
    Either,
    /// A launch line cannot describe one of these.
    Unsupported(&'static str),
}

/// `instances` are those that were compiled, each with its name in the PTX.
pub fn all<'a>(
    module: &'a Module,
    instances: &[(String, String)],
    source: &'a str,
) -> Vec<Signature<'a>> {
    let mut signatures = Vec::new();
    for kernel in module.kernels() {
        // `k<4>` and `k<WIDTH>` may be one kernel.
        let spellings: Vec<_> =
            instances.iter().filter(|(_, symbol)| *symbol == kernel.name).collect();
        if spellings.is_empty() {
            signatures.push(Signature::new(kernel, source));
        }
        for (name, _) in spellings {
            signatures.push(Signature { name: name.clone(), ..Signature::new(kernel, source) });
        }
    }
    signatures
}

/// The kernels that `name` may mean. There are several if it is overloaded.
pub fn named<'a, 'b>(all: &'a [Signature<'b>], name: &str) -> Vec<&'a Signature<'b>> {
    let exact: Vec<_> = all.iter().filter(|known| known.name == name).collect();
    if !exact.is_empty() {
        return exact;
    }
    // The namespace may have been left out, or a template's arguments.
    let is_alike = |known: &&Signature| {
        let scoped = format!("::{}", stem(&known.name));
        scoped.ends_with(&format!("::{}", stem(name)))
    };
    all.iter().filter(is_alike).collect()
}

impl<'a> Signature<'a> {
    fn new(kernel: &'a sim::Kernel, source: &'a str) -> Self {
        let name = match Declaration::of_symbol(&kernel.name) {
            Some((name, _)) => name,
            None => kernel.name.clone(),
        };
        Self { name, kernel, source, parameters: OnceCell::new() }
    }

    pub fn parameters(&self) -> &[Parameter] {
        self.parameters.get_or_init(|| parameters(self.kernel, self.source))
    }
}

fn parameters(kernel: &sim::Kernel, source: &str) -> Vec<Parameter> {
    // A C++ symbol holds the types as the compiler saw them, which beats reading the source.
    let (_, mut types) = Declaration::of_symbol(&kernel.name).unwrap_or_default();
    if types.len() != kernel.parameters.len() {
        types.clear();
    }
    let mut parameters = Vec::new();
    for (index, parameter) in kernel.parameters.iter().enumerate() {
        let declaration = types.get(index).or(parameter.declared.as_ref());
        let place = format!("argument {}", index + 1);
        let written = parameter.declared.as_ref().or(declaration);
        parameters.push(Parameter {
            name: parameter.name().map_or(format!("argument{}", index + 1), Into::into),
            label: written.map_or(place, |written| format!("`{}`", written.text)),
            takes: takes(parameter, declaration, source),
            is_rust: is_rust(declaration),
        });
    }
    parameters
}

fn is_rust(declaration: Option<&Declaration>) -> bool {
    declaration.is_some_and(|declaration| declaration.rust.is_some())
}

fn takes(parameter: &sim::Parameter, declaration: Option<&Declaration>, source: &str) -> Takes {
    if let Some(declared) = declaration.map(|declaration| declaration.declared_type(source)) {
        match (declared.pointers, declared.layout) {
            (0, Some(layout)) if layout.bytes == parameter.bytes => return Takes::Value(layout),
            (0, _) => {}
            _ if parameter.kind == ParameterKind::Struct => {}
            (1, element) => return Takes::Buffer { element, is_const: declared.is_const },
            _ => return Takes::Unsupported("a pointer to pointers"),
        }
    }
    // For an enum, or an alias from a header, the PTX says enough.
    let value = |name, scalar| Takes::Value(Layout::of_numbers(name, scalar, 1));
    match (parameter.kind, parameter.bytes) {
        (ParameterKind::Float, 4) => value("float", Scalar::F32),
        (ParameterKind::Float, 8) => value("double", Scalar::F64),
        (ParameterKind::Integer, bytes @ 1..=8) => value("integer", Scalar::Signed(bytes)),
        (ParameterKind::Pointer | ParameterKind::PointerOrInteger, _) => Takes::Either,
        _ if is_rust(declaration) => Takes::Unsupported(UNKNOWN_IN_RUST),
        _ => Takes::Unsupported("a struct that holds more than plain numbers"),
    }
}
