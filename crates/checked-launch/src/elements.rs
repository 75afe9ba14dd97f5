//! Whether a buffer's elements have the size that the kernel takes them to have.
//!
//! A kernel may rightly regroup numbers, so only a difference that regrouping cannot explain counts.

use first_kernel_sim::{Parameter, ParameterKind};

use crate::argument::{Given, family};
use first_kernel_nvrtc::Pointee;

/// CUDA's vectors are these followed by a count, as in `float4`.
const SCALARS: &str = "char uchar short ushort int uint long ulong longlong ulonglong float double \
    half __half nv_bfloat16 __nv_bfloat16";
/// To C++ these are structs.
const HALVES: [&str; 4] = ["half", "__half", "nv_bfloat16", "__nv_bfloat16"];

/// What is wrong, to follow "argument 1 of `k`".
pub fn mismatch(parameter: &Parameter, pointee: Pointee, given: &Given) -> Option<String> {
    let (wanted, got) = (pointee.bytes, given.element_bytes);
    if given.kind != ParameterKind::Pointer || wanted == 0 || wanted == got || given.elements == 0 {
        return None;
    }
    let declaration = parameter.declaration.as_deref();
    let words: Vec<&str> = type_of(declaration.unwrap_or_default()).collect();
    let takes_numbers = !pointee.is_struct || words.iter().any(|word| HALVES.contains(word));
    let help = if takes_numbers && is_number(given.type_name) {
        // Bytes are raw material, on either side.
        if wanted == 1 || got == 1 {
            return None;
        }
        format!("make the buffer of {wanted}-byte numbers, or change the kernel's type")
    } else if takes_numbers || is_number(given.type_name) {
        return None;
    } else {
        let is_vector = words.iter().any(|word| is_vector(word));
        let can_regroup = is_vector || given.type_name.starts_with('[');
        let is_regrouped =
            can_regroup && (got.is_multiple_of(wanted) || wanted.is_multiple_of(got));
        // With no second element, there is none to be out of step.
        let is_alone = given.elements == 1 && got > wanted;
        if is_regrouped || is_alone {
            return None;
        }
        "give both structs the same fields in the same order, and mark Rust's `#[repr(C)]`".into()
    };
    let kernels = match declaration {
        Some(declaration) => format!("is `{declaration}`, whose elements have"),
        None => "points to elements of".into(),
    };
    Some(format!(
        "{kernels} {wanted} bytes, but got a buffer of `{}`, whose elements have {got}\nhelp: {help}",
        given.type_name
    ))
}

/// The words before the `*`.
fn type_of(declaration: &str) -> impl Iterator<Item = &str> {
    declaration.split('*').next().unwrap_or_default().split(' ')
}

fn is_number(type_name: &str) -> bool {
    let name = type_name.rsplit("::").next().unwrap_or_default();
    family(name).is_some() || ["bool", "bf16"].contains(&name)
}

fn is_vector(type_name: &str) -> bool {
    let scalar = type_name.strip_suffix(['2', '3', '4']);
    SCALARS.split(' ').any(|known| Some(known) == scalar)
}
