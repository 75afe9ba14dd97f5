//! Asks the compiler for the values of a file's constants, with a kernel that stores them.

use std::collections::BTreeSet;

use first_kernel_cuda_source::lexer::{is_name, tokens};
use first_kernel_cuda_source::listing::Listing;
use first_kernel_sim::{Arg, Launch, Module};
use first_kernel_types::Layout;

use super::description::{Line, Literal};

const KERNEL: &str = "first_kernel_values";
/// A `double` holds every integer below this.
const EXACT: f64 = (1u64 << 53) as f64;

/// The constants that the lines use, and the `sizeof`s of the file's own types.
pub fn used_by(lines: &[Line], listing: &Listing) -> Vec<String> {
    let (mut used, mut buffers) = (BTreeSet::new(), BTreeSet::new());
    for (_, rest) in
        lines.iter().filter_map(|line| line.text.split_once("<<<").or(line.text.split_once("==")))
    {
        // The last word of a claim may be a constant too.
        for window in tokens(&format!("{rest};")).windows(2) {
            match window {
                [name, "="] => buffers.insert(name.to_string()),
                [name, _] if is_name(name) => used.insert(name.to_string()),
                _ => false,
            };
        }
        let types = rest.split("sizeof").skip(1).filter_map(|after| {
            Some(after.trim_start().strip_prefix('(')?.split_once(')')?.0.trim())
        });
        let own = types.filter(|name| Layout::built_in(name).is_none());
        used.extend(own.map(|name| format!("sizeof({name})")));
    }
    let defined = defined_in(listing);
    let is_constant =
        |name: &&String| name.starts_with("sizeof(") || defined.contains(name.as_str());
    used.difference(&buffers).filter(is_constant).cloned().collect()
}

/// The names that look like constants. Asking the compiler about any other would only take time.
fn defined_in<'a>(listing: &'a Listing) -> BTreeSet<&'a str> {
    let words = Vec::from_iter(listing.lines.iter().flat_map(|line| tokens(&line.code)));
    let (mut names, mut is_constant) = (BTreeSet::new(), false);
    for window in words.windows(3) {
        match *window {
            [_, "define", name] | ["const", name, ":"] => names.extend([name]),
            [_, name, "=" | "{"] | ["{" | ",", name, "," | "}"] if is_constant => {
                names.extend([name])
            }
            _ => {}
        }
        is_constant =
            is_constant && window[0] != ";" || ["const", "constexpr", "enum"].contains(&window[0]);
    }
    names
}

/// For each expression, the kernel stores its value, and then a number that is 0 if it is an integer.
pub fn with_kernel(source: &str, expressions: &[String], is_rust: bool) -> String {
    let mut body = String::new();
    for (index, value) in (0..).step_by(2).zip(expressions) {
        body += &match is_rust {
            true => format!(
                "(*{KERNEL}_out)[{index}] = {value} as f64; (*{KERNEL}_out)[{index} + 1] = \
                 core::any::type_name_of_val(&{value}).starts_with('f') as u8 as f64;\n"
            ),
            false => format!(
                "{KERNEL}_out[{index}] = ({value}); {KERNEL}_out[{index} + 1] = (({value}) * 0 + 1) / 2;\n"
            ),
        };
    }
    match is_rust {
        true => format!(
            "{source}\n#[first_kernel_device::kernel]\nfn {KERNEL}({KERNEL}_out: *mut [f64]) {{ unsafe {{\n{body}}} }}\n"
        ),
        false => format!(
            "{source}\n\nextern \"C\" __global__ void {KERNEL}(double* {KERNEL}_out) {{\n{body}}}\n"
        ),
    }
}

/// Runs that kernel.
pub fn values(ptx: &str, count: usize) -> Option<Vec<Literal>> {
    let mut bytes = vec![0; count * 2 * size_of::<f64>()];
    let mut launch = Launch::new([1; 3], [1; 3]);
    launch.budget = 1_000_000;
    let outcome = Module::parse(ptx).ok()?.run(KERNEL, &launch, &mut [Arg::Buffer(&mut bytes)]);
    outcome.ok().filter(|outcome| outcome.findings.is_empty())?;
    let numbers = Vec::from_iter(bytes.as_chunks().0.iter().map(|one| f64::from_le_bytes(*one)));
    let literal = |&[value, fraction]: &[f64; 2]| match fraction == 0.0 {
        true => (value.abs() < EXACT).then_some(Literal::Whole(value as i128)),
        false => Some(Literal::Real(value)),
    };
    numbers.as_chunks().0.iter().map(literal).collect()
}
