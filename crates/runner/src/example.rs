//! A launch line that suits a kernel's signature, to show when the file's is missing or wrong.

use first_kernel_types::{Layout, Number};

use super::signature::{Parameter, Signature, Takes};
use super::value::whole_range;

/// The launch has as many threads as each buffer has elements, so a kernel needs no guard.
const LEN: usize = 64;
/// `LEN` elements, as a square.
const SIDE: usize = 8;
const SHARED_BYTES: usize = 1024;

/// `None` if some parameter is beyond what a launch line can describe.
pub fn line(signature: &Signature, source: &str) -> Option<String> {
    let signs = ["threadIdx.y", "blockIdx.y", "_idx().y", "Xyz { x, y", "Output2d"];
    let is_2d = signs.iter().any(|sign| source.contains(sign));
    let mut shape = if is_2d { "(2, 2), (4, 4)" } else { "2, 32" }.to_owned();
    if source.contains("extern __shared__") {
        shape += &format!(", {SHARED_BYTES}");
    }
    // One integer is taken for a length, and several for a width, a height and the like.
    let integers = signature.parameters.iter().filter(|parameter| is_integer(parameter)).count();
    let size = if is_2d || integers > 1 { SIDE } else { LEN };
    let mut arguments = Vec::new();
    for parameter in &signature.parameters {
        arguments.push(argument(parameter, size)?);
    }
    Some(format!("// launch: {}<<<{shape}>>>({})", signature.name, arguments.join(", ")))
}

fn is_integer(parameter: &Parameter) -> bool {
    let Takes::Value(layout) = &parameter.takes else { return false };
    let ty = layout.fields[0].number;
    !ty.is_float() && ty != Number::Bool
}

fn argument(parameter: &Parameter, size: usize) -> Option<String> {
    Some(match &parameter.takes {
        Takes::Buffer { element: Some(layout), .. } if layout.obstacle().is_some() => return None,
        // Integers may be used as indices, so these stay within the other buffers.
        Takes::Buffer { element: Some(layout), is_const: true }
            if whole_range(layout.fields[0].number).is_some() =>
        {
            format!("counting({LEN})")
        }
        Takes::Buffer { element: Some(_), is_const: true } => format!("random({LEN})"),
        Takes::Buffer { element: Some(_), is_const: false } => format!("zeros({LEN})"),

        Takes::Buffer { element: None, .. } => format!("zeros<float4>({LEN})"),
        Takes::Value(layout) => value(layout, size),
        Takes::Unsupported(_) => return None,
    })
}

fn value(layout: &Layout, size: usize) -> String {
    let mut numbers = Vec::new();
    for field in &layout.fields {
        numbers.push(match field.number {
            Number::Bool => "true".into(),
            ty if ty.is_float() => "2.0".into(),
            _ => size.to_string(),
        });
    }
    if numbers.len() == 1 { numbers.concat() } else { format!("{{{}}}", numbers.join(", ")) }
}
