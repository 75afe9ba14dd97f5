//! Which kernel a launch line means, and whether it may take those buffers together.

use first_kernel_types::RustType;
use first_kernel_views::counted;

use super::Passed;
use crate::description::Description;
use crate::report::Refusal;
use crate::signature::{self, Signature};

const MOST_NAMES: usize = 20;

/// A host program's borrows keep safe Rust from aliasing, and a launch line must too.
pub fn refuse_aliases(signature: &Signature, arguments: &[Passed]) -> Result<(), Refusal> {
    let mut buffers = Vec::new();
    for (place, passed) in
        arguments.iter().enumerate().filter(|(_, passed)| matches!(passed, Passed::Buffer(_)))
    {
        let Some(declared) = &signature.kernel.parameters[place].declared else { continue };
        let Some(rust) = &declared.rust else { continue };
        let clashes = |(other, earlier, _): &&(_, &RustType, _)| {
            *other == passed
                && (rust.is_exclusive
                    || earlier.is_exclusive
                    || rust.is_written != earlier.is_written)
        };
        if let Some((_, _, earlier)) = buffers.iter().find(clashes) {
            return Err(Refusal::mistake(format!(
                "in Rust, one buffer cannot be both `{earlier}` and `{}`: give a second buffer",
                declared.text
            )));
        }
        buffers.push((passed, rust, &declared.text));
    }
    Ok(())
}

pub fn choose<'a>(
    signatures: &'a [Signature<'a>],
    description: &Description,
) -> Result<&'a Signature<'a>, Refusal> {
    let (name, given) = (&description.kernel, description.arguments.len());
    let named = signature::named(signatures, name);
    let lacks_arguments = |known: &&Signature| known.name.contains('<') && !name.contains('<');
    if !named.is_empty() && named.iter().all(lacks_arguments) {
        return Err(Refusal::mistake(format!("`{name}` is a template, so give its arguments")));
    }
    let mut fitting = named.clone();
    fitting.retain(|signature| !lacks_arguments(signature));
    fitting.retain(|signature| signature.parameters.len() == given);
    match (&fitting[..], named.first()) {
        ([only], _) => Ok(only),
        ([], Some(first)) => Err(Refusal::mistake(wrong_count(first, given))),
        ([], None) if signatures.is_empty() => {
            Err(Refusal::mistake(format!("there is no kernel named `{name}`")))
        }
        ([], None) => Err(Refusal::mistake(format!(
            "there is no kernel named `{name}`; the file has {}",
            names_of(signatures.iter())
        ))),
        _ => Err(Refusal::cannot_tell(format!(
            "`{name}` could be any of {}. Write one of those, or rename one if they are the same",
            names_of(fitting.into_iter())
        ))),
    }
}

fn names_of<'a>(mut signatures: impl Iterator<Item = &'a Signature<'a>>) -> String {
    let listed = signatures.by_ref().take(MOST_NAMES);
    let mut names: Vec<String> = listed.map(|signature| format!("`{}`", signature.name)).collect();
    if signatures.next().is_some() {
        names.push("…".into());
    }
    names.join(", ")
}

fn wrong_count(signature: &Signature, given: usize) -> String {
    let takes = counted(signature.parameters.len(), "argument");
    let mut text = format!("`{}` takes {takes}, but got {given}", signature.name);
    if let Some(missing) = signature.parameters.get(given) {
        text += &format!(": nothing for {}", missing.label);
    }
    text
}
