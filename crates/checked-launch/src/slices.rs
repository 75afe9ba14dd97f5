//! What a Rust kernel adds to the checks: it says which buffers it writes, and takes their lengths.

use first_kernel_sim::{Kernel, Parameter, ParameterKind};

use crate::argument::Given;

/// What is wrong, to follow "argument 1 of `k`".
pub fn mismatch(parameter: &Parameter, given: &Given) -> Option<String> {
    let declared = parameter.declared.as_ref()?;
    let (rust, text) = (declared.rust.as_ref()?, &declared.text);
    if rust.is_written && !given.is_mutable {
        return Some(format!(
            "is `{text}`, which the kernel writes to, but was passed by `&`\n\
             help: check the order of the arguments, and pass this one by `&mut`"
        ));
    }
    let is_whole = given.len().checked_rem(rust.bytes).is_none_or(|rest| rest == 0);
    (given.kind == ParameterKind::Pointer && !is_whole).then(|| {
        format!(
            "is `{text}`, whose elements have {} bytes, but got {} bytes",
            rust.bytes,
            given.len()
        )
    })
}

/// The values that follow the last parameter.
pub fn lengths(kernel: &Kernel, given: &[Given]) -> Vec<usize> {
    kernel.slice_lengths(|index| given[index].len())
}
