//! Fits an exercise's launches to an answer's kernel, or explains how its signature has changed.

use first_kernel_sim::{Declaration, Module, Number};

use super::rust;
use crate::plan::{Passed, Step};
use crate::signature::Signature;

pub struct Fit<'a> {
    answer: &'a Signature<'a>,
}

impl<'a> Fit<'a> {
    /// Renaming a parameter, or adding `const` or `__restrict__`, is no change.
    pub fn new(
        solution: &Signature,
        module: &Module,
        answers: &'a [Signature<'a>],
    ) -> Result<Self, String> {
        let wanted = declarations(solution);
        // A mangled name changes with the parameters' types.
        let is_mangled = solution.kernel.name != solution.name;
        let help = if module.is_rust() {
            rust::help(&solution.name, &wanted)
        } else {
            let texts = Vec::from_iter(wanted.iter().map(|one| one.text.as_str()));
            let linkage = if is_mangled { "" } else { "extern \"C\" " };
            format!("`{linkage}__global__ void {}({})`", solution.name, texts.join(", "))
        };
        let refuse = |change: String| format!("{change}\nhelp: the checker launches {help}");
        let is_it = |answer: &&Signature| {
            answer.kernel.name == solution.name || is_mangled && answer.name == solution.name
        };
        let Some(answer) = answers.iter().find(is_it) else {
            return Err(refuse(
                module
                    .kernel(&solution.name)
                    .err()
                    .map(|error| error.to_string())
                    .unwrap_or_default(),
            ));
        };
        let found = declarations(answer);
        let change =
            if module.is_rust() { rust::change(&found, &wanted) } else { change(&found, &wanted) };
        change.map_or(Ok(Self { answer }), |change| {
            Err(refuse(format!("the kernel's signature has changed: {change}")))
        })
    }

    /// An answer in Rust may leave out the last argument, and take a size in eight bytes.
    pub fn apply(&self, step: &mut Step<'a>) {
        step.arguments.truncate(self.answer.parameters.len());
        for (passed, parameter) in step.arguments.iter_mut().zip(&self.answer.kernel.parameters) {
            if let Passed::Value(bytes) = passed {
                let sign = if bytes.last().is_some_and(|byte| *byte >= 0x80) { 0xff } else { 0 };
                bytes.resize(parameter.bytes, sign);
            }
        }
        step.signature = self.answer;
    }
}

fn declarations<'a>(signature: &Signature<'a>) -> Vec<&'a Declaration> {
    signature.kernel.parameters.iter().filter_map(|parameter| parameter.declared.as_ref()).collect()
}

fn change(found: &[&Declaration], wanted: &[&Declaration]) -> Option<String> {
    if found.len() != wanted.len() {
        return Some(format!("it takes {} parameters, not {}", found.len(), wanted.len()));
    }
    // The same names in another order are a change, though every type may still fit.
    let keeps_the_names = found.iter().all(|one| wanted.iter().any(|other| other.name == one.name));
    let differs = |(found, wanted): (&&Declaration, &&Declaration)| {
        keeps_the_names && found.name != wanted.name || !accepts(found, wanted)
    };
    let index = found.iter().zip(wanted).position(differs)?;
    Some(format!(
        "parameter {} should be `{}`, not `{}`",
        index + 1,
        wanted[index].text,
        found[index].text
    ))
}

/// An integer may change its sign. A pointer to a struct gets the benefit of the doubt.
pub fn accepts(found: &Declaration, wanted: &Declaration) -> bool {
    let is_integer = |number: Number| !number.is_float();
    let bytes = |declared: &Declaration| declared.layout.as_ref().map(|layout| layout.bytes);
    found.indirections == wanted.indirections
        && match (found.number, wanted.number) {
            (Some(found), Some(wanted)) => {
                found == wanted
                    || is_integer(found) && is_integer(wanted) && found.bytes() == wanted.bytes()
            }
            (None, None) if wanted.indirections == 0 => bytes(found) == bytes(wanted),
            _ => wanted.indirections > 0,
        }
}
