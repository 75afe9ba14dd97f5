//! Whether a buffer's elements have the size and the format that the kernel takes them to have.
//!
//! A kernel may rightly regroup numbers, so only a difference that regrouping cannot explain counts.

use first_kernel_sim::{Parameter, ParameterKind};

use crate::argument::{Given, family};
use first_kernel_types::{Kind, Number};

/// What is wrong, to follow "argument 1 of `k`".
pub fn mismatch(parameter: &Parameter, given: &Given) -> Option<String> {
    let declared = parameter.declared.as_ref().filter(|declared| declared.indirections == 1)?;
    let layout = declared.layout.as_ref()?;
    let (wanted, got) = (layout.bytes, given.element_bytes);
    let format = layout.fields.first().map(|field| field.number);
    if let (Some(Number::F16), "bf16") | (Some(Number::Bf16), "f16") =
        (format, short_name(given.type_name))
    {
        return Some(format!(
            "is `{}`, but got a buffer of `{}`\nhelp: `f16` is for `half`, and `bf16` for `__nv_bfloat16`. They have one size, and different formats",
            declared.text,
            short_name(given.type_name)
        ));
    }
    if given.kind != ParameterKind::Pointer || wanted == 0 || wanted == got || given.elements == 0 {
        return None;
    }
    let takes_numbers = layout.kind == Kind::Number;
    let help = if takes_numbers && is_number(given.type_name) {
        // Bytes are raw material, on either side.
        if wanted == 1 || got == 1 {
            return None;
        }
        format!("make the buffer of {wanted}-byte numbers, or change the kernel's type")
    } else if takes_numbers || is_number(given.type_name) {
        return None;
    } else {
        let can_regroup = layout.kind == Kind::Vector || given.type_name.starts_with('[');
        let is_regrouped =
            can_regroup && (got.is_multiple_of(wanted) || wanted.is_multiple_of(got));
        // With no second element, there is none to be out of step.
        let is_alone = given.elements == 1 && got > wanted;
        if is_regrouped || is_alone {
            return None;
        }
        "give both structs the same fields in the same order, and mark Rust's `#[repr(C)]`".into()
    };
    Some(format!(
        "is `{}`, whose elements have {wanted} bytes, but got a buffer of `{}`, whose elements have {got}\nhelp: {help}",
        declared.text, given.type_name
    ))
}

fn short_name(type_name: &str) -> &str {
    type_name.rsplit("::").next().unwrap_or_default()
}

fn is_number(type_name: &str) -> bool {
    let name = short_name(type_name);
    family(name).is_some() || ["bool", "bf16"].contains(&name)
}
