//! What to do about an error. Where the cause is in doubt, there is no help.

use crate::log::Message;
use first_kernel_compilation::Caller;
use first_kernel_cuda_source::habits;
use first_kernel_cuda_source::lexer::{is_name, is_word_part, tokens};
use first_kernel_cuda_source::listing::Line;
use first_kernel_cuda_source::stand_ins;

pub const SET_UP: &str = "NVIDIA's headers are not installed. Run `cargo xtask setup nvrtc` in the book's folder, or \
                      `first-kernel setup nvrtc` anywhere";
const RANDOM: &str = "upload random numbers from Rust in a buffer, or make them from a number that differs for each draw:\n\
    __device__ float uniform(unsigned int x) {  // in (0, 1]\n    \
        for (int round = 0; round < 3; round++) x = (x ^ (x >> 15)) * 0x2c1b3c6dU + 1;\n    \
        return ((x >> 8) + 1) / 16777216.0f;\n\
    }";
const THRUST: &str = "Thrust is not available to a kernel here. <cub/cub.cuh> has sums, scans and sorts for a block, \
                      and <utility>, <tuple> and <complex> have those types";
const MAIN: &str = "`main` is host code, and your Rust program does its work: allocating, copying and launching. Delete it";
const HOST_FUNCTION: &str = "if a kernel calls this function, mark it `__device__`. If it is a kernel, mark it \
                             `extern \"C\" __global__`. If it is host code, delete it";
const HOST_VARIABLE: &str =
    "if a kernel uses this variable, mark it `__device__`. If only host code does, delete it";
const PRINT: &str = "a kernel has no streams. Print with `printf(\"%d\\n\", i);`, or delete this if it is host code";
const CONTAINER: &str = "a kernel has no containers that grow. Use a pointer to a buffer, or an \
 array such as `float a[8]`. If this is host code, delete it";

const MIXED_FLOATS: &str =
    "C++ cannot choose between the two types. Convert the 16-bit value, as in `(float)x * 2.0f`";

const BUILT_IN: [&str; 8] = [
    "threadIdx",
    "blockIdx",
    "blockDim",
    "gridDim",
    "warpSize",
    "__syncthreads",
    "__shared__",
    "atomicAdd",
];

/// The errors on one line.
pub struct Case<'a> {
    /// Never empty.
    pub errors: &'a [&'a Message],
    pub line: &'a Line<'a>,
    pub above: Option<&'a Line<'a>>,
    pub has_nvidias_headers: bool,
    pub caller: Caller,
}

impl Case<'_> {
    pub fn habits(&self) -> Vec<String> {
        let mut undefined = Vec::new();
        for error in self.errors {
            undefined.extend(error.undefined_name());
        }
        let mut helps = habits::in_line(&self.line.code, &undefined);
        if self.errors.iter().any(|error| error.text.starts_with("expression must have class type"))
        {
            helps.extend(habits::for_method(&self.line.code));
        }
        helps
    }

    /// For a line that has no Rust habit.
    pub fn help(&self) -> Option<String> {
        let first = self.errors[0];
        let tokens = tokens(&self.line.code);
        if let Some(help) = for_character(&self.line.code) {
            return Some(help);
        }
        if let Some(header) = first.missing_header() {
            return Some(for_header(header, self.has_nvidias_headers, self.caller));
        }
        if first.is_host_function() {
            let is_main = tokens.windows(2).any(|pair| pair == ["main", "("]);
            return Some(if is_main { MAIN } else { HOST_FUNCTION }.into());
        }
        if self.errors.iter().all(|error| error.is_host_variable()) {
            return Some(HOST_VARIABLE.into());
        }
        if first.text == "expected a \";\"" {
            return self.for_semicolon(&tokens);
        }
        if let Some(name @ ("min" | "max")) = first.ambiguous_function() {
            return Some(format!(
                "give both arguments one type, as in `{name}(x, 0.0f)` or `{name}(i, (int)n)`"
            ));
        }
        if first.mentions("uint3") || first.mentions("dim3") {
            return for_bare_index(&tokens);
        }
        if first.is_ambiguous_operator() && (first.mentions("half") || first.mentions("bfloat16")) {
            return Some(MIXED_FLOATS.into());
        }
        for error in self.errors {
            if let Some(name) = error.missing_from_std() {
                return for_std(name, self.has_nvidias_headers);
            }
            if let Some(name) = error.undefined_name() {
                return for_name(name);
            }
            if error.text.starts_with("name followed by \"::\"") {
                return for_namespace(&tokens);
            }
        }
        None
    }

    /// NVRTC notices a missing `;` at the next word, which is usually on the next line.
    fn for_semicolon(&self, tokens_here: &[&str]) -> Option<String> {
        let above = self.above?;
        let code = above.code.trim();
        let words = tokens(code);
        let is_cut_short =
            code.ends_with(is_word_part) || code.ends_with([')', ']']) || code.ends_with("++");
        let is_a_heading = words.iter().any(|word| {
            ["#", "if", "else", "for", "while", "do", "__global__", "__device__"].contains(word)
        });
        let starts_afresh = is_name(tokens_here.first()?) || tokens_here[0] == "}";
        if !is_cut_short || is_a_heading || !starts_afresh {
            return None;
        }
        let does_something = code.contains(['=', '('])
            || code.ends_with("++")
            || ["return", "break", "continue"].contains(&words[0]);
        if tokens_here[0] == "}" && !does_something && code.contains(['+', '-', '*', '/']) {
            return Some(format!(
                "a function's last expression is not its result. Write `return {};`",
                above.text.get(..above.code.trim_end().len())?.trim()
            ));
        }
        Some(format!("line {} needs a `;` at its end", above.number))
    }
}

/// Help for a warning.
pub fn for_warning(warning: &Message, line: &Line) -> Option<String> {
    let only_compares = warning.text == "expression has no effect" && line.code.contains("==");
    only_compares.then(|| "`==` compares two values. To store one, write `=`".into())
}

/// Text that is copied from a page or a document brings characters that only look like code.
fn for_character(code: &str) -> Option<String> {
    let found = code.chars().find(|c| !c.is_ascii() && !c.is_alphanumeric())?;
    let help = match found {
        '“' | '”' | '„' => {
            "this line has curly quotation marks. Type `\"` in their place".into()
        }
        '‘' | '’' => "this line has curly apostrophes. Type `'` in their place".into(),
        '–' | '—' | '−' => format!("`{found}` is not a minus sign. Type `-` in its place"),
        _ => {
            let column = code.chars().take_while(|c| *c != found).count() + 1;
            format!(
                "column {column} holds the character U+{:04X}, which may be invisible. Delete it, or type the line again",
                u32::from(found)
            )
        }
    };
    Some(help)
}

fn for_bare_index(tokens: &[&str]) -> Option<String> {
    let pair = tokens.windows(2).find(|pair| BUILT_IN[..4].contains(&pair[0]) && pair[1] != ".")?;
    Some(format!("`{0}` holds three numbers. For the first, write `{0}.x`", pair[0]))
}

fn for_header(header: &str, has_nvidias_headers: bool, caller: Caller) -> String {
    if header.starts_with("curand") {
        return format!(
            "cuRAND's headers come with the CUDA Toolkit. Without them, delete this line, and\n{RANDOM}"
        );
    }
    if !has_nvidias_headers && stand_ins::is_nvidias(header) {
        return SET_UP.into();
    }
    let otherwise = match caller {
        Caller::Program => format!("use `first_kernel::Compiler` with `.header(\"{header}\", include_str!(\"{header}\"))`"),
        Caller::LaunchLine | Caller::Cpp => "include it in quotes: `run` looks for a header from the folder of the file that includes it".into(),
    };
    format!(
        "if only host code needs it, delete this line. If the kernel does, paste the header's text here,\nor {otherwise}"
    )
}

fn for_std(name: &str, has_nvidias_headers: bool) -> Option<String> {
    let header = match name {
        "cout" | "cerr" | "endl" => return Some(PRINT.into()),
        "vector" | "string" | "map" => return Some(CONTAINER.into()),
        "rand" | "mt19937" => return Some(RANDOM.into()),
        "array" | "complex" | "tuple" => name,
        "pair" | "make_pair" => "utility",
        "is_same" | "is_same_v" | "enable_if" | "enable_if_t" | "conditional" | "conditional_t" => {
            "type_traits"
        }
        _ => return None,
    };
    Some(if has_nvidias_headers { format!("add `#include <{header}>`") } else { SET_UP.into() })
}

fn for_name(name: &str) -> Option<String> {
    for built_in in BUILT_IN {
        let bare = built_in.trim_matches('_');
        let is_near = bare.eq_ignore_ascii_case(&name.replace('_', ""));
        let lacks_its_x = built_in.strip_suffix('x') == Some(name);
        if name != built_in && (is_near || lacks_its_x) {
            return Some(format!("CUDA spells it `{built_in}`"));
        }
    }
    Some(match name {
        "cout" | "cerr" => PRINT.into(),
        "rand" => RANDOM.into(),
        "half" | "half2" | "__half" | "__half2" | "__float2half" | "__half2float" => {
            "add `#include <cuda_fp16.h>`".into()
        }
        "nv_bfloat16" | "__nv_bfloat16" | "__nv_bfloat162" | "__float2bfloat16" => {
            "add `#include <cuda_bf16.h>`".into()
        }
        _ => return None,
    })
}

/// Only the first `name::` of the line is sure to be the one that NVRTC means.
fn for_namespace(tokens: &[&str]) -> Option<String> {
    let at = tokens.windows(3).position(|window| window[1..] == [":", ":"])?;
    let help = match tokens[at] {
        "thrust" => THRUST,
        "cub" => "add `#include <cub/cub.cuh>`",
        "cooperative_groups" => "add `#include <cooperative_groups.h>`",
        "cg" => "add `#include <cooperative_groups.h>` and `namespace cg = cooperative_groups;`",
        _ => return None,
    };
    Some(help.into())
}
