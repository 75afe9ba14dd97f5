//! A file's kernels, by the names and types that its source gives them.

use first_kernel_ptx::names::launch_name;
use first_kernel_sim::{self as sim, Module};
use first_kernel_types::Layout;

use super::templates::stem;

pub struct Signature<'a> {
    /// As the source would launch it, such as `maths::scale<3>`.
    pub name: String,
    pub kernel: &'a sim::Kernel,
    pub parameters: Vec<Parameter>,
}

pub struct Parameter {
    pub name: String,
    /// Its declaration in backticks, or else its place, for a message.
    pub label: String,
    pub takes: Takes,
}

pub enum Takes {
    /// The elements have no layout if they are `void`.
    Buffer {
        element: Option<Layout>,
        is_const: bool,
    },
    Value(Layout),
    /// A struct by value that has pointers.
    Struct(Layout),
    /// A launch line cannot describe one of these.
    Unsupported(String),
}

/// `instances` are those that were compiled, each with its name in the PTX.
pub fn all<'a>(module: &'a Module, instances: &[(String, String)]) -> Vec<Signature<'a>> {
    let mut signatures = Vec::new();
    for kernel in module.kernels() {
        // `k<4>` and `k<WIDTH>` may be one kernel.
        let spellings: Vec<_> =
            instances.iter().filter(|(_, symbol)| *symbol == kernel.name).collect();
        if spellings.is_empty() {
            signatures.push(Signature::new(kernel));
        }
        for (name, _) in spellings {
            signatures.push(Signature { name: name.clone(), ..Signature::new(kernel) });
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
    fn new(kernel: &'a sim::Kernel) -> Self {
        let mut parameters = Vec::new();
        for (number, parameter) in (1..).zip(&kernel.parameters) {
            let text = parameter.declaration.as_ref();
            parameters.push(Parameter {
                name: parameter.name().map_or(format!("argument{number}"), Into::into),
                label: text.map_or(format!("argument {number}"), |text| format!("`{text}`")),
                takes: takes(parameter),
            });
        }
        Self { name: launch_name(&kernel.name), kernel, parameters }
    }
}

fn takes(parameter: &sim::Parameter) -> Takes {
    let unknown =
        || Takes::Unsupported("a value of a type that the compiler has not described".into());
    let Some(declared) = &parameter.declared else { return unknown() };
    match (declared.indirections, declared.layout.clone()) {
        (0, Some(layout)) if layout.bytes == parameter.bytes => match layout.obstacle() {
            Some(_) if !layout.parts.is_empty() => Takes::Struct(layout),
            Some(obstacle) => Takes::Unsupported(obstacle.to_string()),
            None => Takes::Value(layout),
        },
        (0, _) => unknown(),
        (1, element) => Takes::Buffer { element, is_const: declared.is_const },
        _ => Takes::Unsupported("a pointer to pointers".into()),
    }
}
