//! Fits an exercise's launches to an answer in Rust.
//!
//! The parameters keep their order. A slice knows its length, so a last parameter `n` may be left
//! out, and a size may be a `usize`.

use first_kernel_sim::{Module, Number, Parameter};

use super::case::{Argument, Array, Task};

impl Task {
    pub fn fit_to_rust(&mut self, module: &Module) -> Result<(), String> {
        let help = self.rust_help();
        let refuse = |change: String| format!("{change}\n{help}");
        let kernel = module.kernel(self.kernel).map_err(|error| refuse(error.to_string()))?;
        let found = &kernel.parameters;
        if self.ends_with_n() && found.len() + 1 == self.parameters.len() {
            self.parameters.pop();
            for case in &mut self.cases {
                case.arguments.pop();
            }
        }
        if found.len() != self.parameters.len() {
            let count = found.len();
            return Err(refuse(format!(
                "the kernel's signature has changed: it has {count} parameters"
            )));
        }
        for (index, parameter) in found.iter().enumerate() {
            let is_elsewhere = |(other, wanted): (usize, &first_kernel_sim::Declaration)| {
                other != index && wanted.name.as_deref() == parameter.name()
            };
            let has_moved = self.parameters.iter().enumerate().any(is_elsewhere);
            if has_moved || !accepts(parameter, &self.cases[0].arguments[index]) {
                let written = parameter.declaration.as_deref().unwrap_or_default();
                return Err(refuse(format!(
                    "the kernel's signature has changed: parameter {} cannot be `{written}`",
                    index + 1
                )));
            }
        }
        for (index, parameter) in found.iter().enumerate() {
            // Messages then use the answer's own names: `in` is a keyword in Rust.
            self.parameters[index].name = parameter.name().map(Into::into);
            for case in self.cases.iter_mut().filter(|_| parameter.bytes == size_of::<u64>()) {
                if let Argument::Int(size) = case.arguments[index] {
                    case.arguments[index] = Argument::Wide(size.into());
                }
            }
        }
        Ok(())
    }

    fn ends_with_n(&self) -> bool {
        self.parameters.last().is_some_and(|last| last.name.as_deref() == Some("n"))
    }

    fn rust_help(&self) -> String {
        let mut parameters = Vec::new();
        for (index, argument) in self.cases[0].arguments.iter().enumerate() {
            let element =
                if let Some(Array::Ints(_)) = argument.expected() { "i32" } else { "f32" };
            let written = match argument {
                Argument::Int(_) | Argument::Wide(_) => "usize".into(),
                Argument::Float(_) => "f32".into(),
                Argument::Input(_) => format!("&[{element}]"),
                Argument::Output(_) | Argument::InOut(..) => format!("*mut [{element}]"),
            };
            let name = self.parameter_name(index);
            parameters.push(format!("{}: {written}", if name == "in" { "input" } else { name }));
        }
        format!(
            "help: the checker launches `#[kernel] fn {}({})`; an output or a slice of atomics may \
             take the place of a `*mut`{}",
            self.kernel,
            parameters.join(", "),
            if self.ends_with_n() { ", and `n` may be left out" } else { "" }
        )
    }
}

fn accepts(parameter: &Parameter, argument: &Argument) -> bool {
    use Number::*;
    let number = parameter.declared.as_ref().and_then(|declared| declared.number);
    let is_buffer = parameter.slice_element_bytes().is_some();
    // A struct or an array gets the benefit of the doubt.
    match (argument, argument.expected()) {
        (_, Some(Array::Ints(_))) => is_buffer && matches!(number, None | Some(I32 | U32)),
        (_, Some(Array::Floats(_))) => is_buffer && matches!(number, None | Some(F32)),
        _ if is_buffer => false,
        (Argument::Float(_), None) => number == Some(F32),
        (_, None) => matches!(number, Some(I32 | U32 | I64 | U64 | Isize | Usize)),
    }
}
