//! What nvcc gives every source and NVRTC does not, such as `uint` and `M_PI`.
//!
//! A definition is added only once NVRTC has missed it. So none can clash with a source's own, and
//! a source that needs none compiles exactly as it would without us.

use crate::log::Message;
use first_kernel_cuda_source::stand_ins::{definition_of, file_with_std, include};

/// Maths functions that take any mixture of numbers in C++.
const OF_ONE_NUMBER: &str = "acos acosh asin asinh atan atanh cbrt ceil cos cosh erf erfc exp exp2 \
    exp10 expm1 fabs floor isfinite isinf isnan lgamma llrint llround log log10 log1p log2 lrint lround \
    nearbyint rint round rsqrt signbit sin sinh sqrt tan tanh tgamma trunc";
const OF_TWO_NUMBERS: &str = "atan2 copysign fdim fmax fmin fmod hypot pow remainder";

/// How the PTX names the functions that NVRTC 12.0 leaves undefined, and where we define them.
const UNDEFINED: [(&str, &str); 4] = [
    (" _Z5powiffi", "pow.h"),
    (" _Z4powidi", "pow.h"),
    (" _Z6__dp4a", "dot_products.h"),
    (" _Z9__dp2a_", "dot_products.h"),
];

#[derive(Clone, Default, PartialEq)]
pub struct Prelude {
    definitions: Vec<String>,
    /// These come last: `using ::sqrt` takes only the overloads that it has seen.
    includes: Vec<String>,
}

impl Prelude {
    pub fn text(&self) -> String {
        self.definitions.concat() + &self.includes.concat()
    }

    /// Adds what these errors and this PTX show to be missing. Returns whether any of it is new.
    pub fn learn(&mut self, messages: &[Message], ptx: &str) -> bool {
        let before = self.clone();
        for message in messages {
            if let Some(line) = message.undefined_name().and_then(definition_of) {
                add(&mut self.definitions, format!("{line}\n"));
            }
            if let Some(overload) = message.ambiguous_function().and_then(promotion) {
                add(&mut self.definitions, overload);
            }
            // Older kernels are full of this hint, which C++17 dropped.
            if message.is_about_register() {
                add(&mut self.definitions, "#define register\n".into());
            }
            if let Some(file) = message.missing_from_std().and_then(file_with_std) {
                add(&mut self.includes, include(file));
            }
        }
        for line in ptx.lines().filter(|line| line.starts_with(".extern .func")) {
            for (symbol, file) in UNDEFINED {
                if line.contains(symbol) {
                    add(&mut self.definitions, include(file));
                }
            }
        }
        *self != before
    }
}

fn add(lines: &mut Vec<String>, line: String) {
    if !lines.contains(&line) {
        lines.push(line);
    }
}

fn promotion(function: &str) -> Option<String> {
    for (arguments, names) in [(1, OF_ONE_NUMBER), (2, OF_TWO_NUMBERS)] {
        if names.split(' ').any(|name| name == function) {
            let header = include("promote.h");
            return Some(format!("{header}FIRST_KERNEL_PROMOTE_{arguments}({function})\n"));
        }
    }
    None
}
