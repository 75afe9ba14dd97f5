//! Explains a kernel whose name or parameters differ from what the exercise launches.

use first_kernel_sim::{Declaration, Module, Number, Parameter, ParameterKind};

use super::case::{Argument, Array, Task};

impl Task {
    pub fn parameter_name(&self, index: usize) -> &str {
        self.parameters[index].name.as_deref().unwrap_or_default()
    }

    /// Renaming a parameter, or adding `const` or `__restrict__`, is no change.
    pub fn check_signature(&mut self, module: &Module) -> Result<(), String> {
        if module.is_rust() {
            return self.fit_to_rust(module);
        }
        let Some(change) = self.change_in(module) else { return Ok(()) };
        let texts: Vec<&str> = self.parameters.iter().map(|wanted| wanted.text.as_str()).collect();
        Err(format!(
            "{change}\nhelp: the checker launches `extern \"C\" __global__ void {}({})`",
            self.kernel,
            texts.join(", ")
        ))
    }

    fn change_in(&self, module: &Module) -> Option<String> {
        let found = match module.kernel(self.kernel) {
            Ok(kernel) => &kernel.parameters,
            Err(error) => return Some(error.to_string()),
        };
        if found.len() != self.parameters.len() {
            return Some(format!(
                "the kernel's signature has changed: it takes {} parameters, not {}",
                found.len(),
                self.parameters.len()
            ));
        }
        // The same names in another order are a change, though every type may still fit.
        let keeps_the_names = found.iter().all(|parameter| self.has_one_named_like(parameter));
        for (index, parameter) in found.iter().enumerate() {
            let wanted = &self.parameters[index];
            let has_moved = keeps_the_names && !has_name_of(parameter, wanted);
            if has_moved || !accepts(parameter, &self.cases[0].arguments[index]) {
                let instead = match &parameter.declaration {
                    Some(declaration) => format!(", not `{declaration}`"),
                    None => String::new(),
                };
                return Some(format!(
                    "the kernel's signature has changed: parameter {} should be `{}`{instead}",
                    index + 1,
                    wanted.text
                ));
            }
        }
        None
    }

    fn has_one_named_like(&self, parameter: &Parameter) -> bool {
        self.parameters.iter().any(|wanted| has_name_of(parameter, wanted))
    }
}

fn has_name_of(parameter: &Parameter, wanted: &Declaration) -> bool {
    parameter.name() == wanted.name.as_deref()
}

fn accepts(parameter: &Parameter, argument: &Argument) -> bool {
    let is_pointer =
        matches!(parameter.kind, ParameterKind::Pointer | ParameterKind::PointerOrInteger);
    // A pointer to a struct gets the benefit of the doubt.
    let number = parameter.declared.as_ref().and_then(|declared| declared.number);
    match (argument, argument.expected()) {
        (_, Some(Array::Ints(_))) => {
            is_pointer && matches!(number, None | Some(Number::I32 | Number::U32))
        }
        (_, Some(Array::Floats(..))) => is_pointer && matches!(number, None | Some(Number::F32)),
        (Argument::Float(_), None) => {
            parameter.kind == ParameterKind::Float && parameter.bytes == 4
        }
        (_, None) => parameter.kind == ParameterKind::Integer && parameter.bytes == 4,
    }
}
