//! What a kernel's pointers point to. PTX does not say, and a struct, an alias or a template hides
//! it in the source. So a second compilation asks for `sizeof`, and the answers travel in comments.

use std::fmt::Write;

use first_kernel_cuda_source::declaration::Declaration;

use crate::ptx;
use first_kernel_compilation::File;
use first_kernel_cuda_source::lexer::is_word_part;

const COMMENT: &str = "//@pointees ";
const VARIABLE: &str = "first_kernel_pointees_";

/// `describe` gives the fields of a [`Pointee`] for each parameter.
const TEMPLATES: &str = "

namespace first_kernel {
struct Pointee { unsigned int bytes, is_struct; };
template <class T, class = void> struct Of { static const unsigned int bytes = 0, is_struct = 0; };
template <class T> struct Of<T*, decltype(void(sizeof(T)))> {
    static const unsigned int bytes = sizeof(T), is_struct = __is_class(T) || __is_union(T);
};
template <class T, size_t N> struct Of<T (*)[N], void> : Of<T*> {};
template <class T> struct Of<T**, void> : Of<int> {};
template <int N> struct List { Pointee each[N]; };
template <class... P> __device__ constexpr List<sizeof...(P) + 1> describe(void (*)(P...)) {
    return {{{Of<P>::bytes, Of<P>::is_struct}..., {0, 0}}};
}
}
";

#[derive(Clone, Copy, Debug, Default)]
pub struct Pointee {
    /// 0 if it is not known, or the parameter is no pointer.
    pub bytes: usize,
    pub is_struct: bool,
}

pub struct Kernel<'a> {
    /// Its name in the PTX.
    pub symbol: &'a str,
    /// Its name in C++.
    pub name: &'a str,
}

/// The kernels whose declarations do not tell all. Skipping the others spares the wait.
pub fn worth_asking<'a>(
    files: &[File],
    ptx: &'a str,
    instances: &'a [(String, String)],
) -> Vec<Kernel<'a>> {
    let symbols = ptx::kernels(ptx);
    let mut kernels = Vec::new();
    for &symbol in &symbols {
        if let Some((instance, _)) = instances.iter().find(|(_, made)| made == symbol) {
            let name = instance.trim_start_matches('&');
            if name.contains("::")
                || !is_plain(files, name.split('<').next().unwrap_or(name).trim())
            {
                kernels.push(Kernel { symbol, name });
            }
        } else if let Some(name) = name_in_source(symbol) {
            let is_overloaded =
                symbols.iter().any(|other| *other != symbol && name_in_source(other) == Some(name));
            if !is_overloaded && !is_plain(files, name) {
                kernels.push(Kernel { symbol, name });
            }
        }
    }
    kernels
}

/// Whether each of the kernel's pointers is declared with `void` or one of C's own numbers.
fn is_plain(files: &[File], kernel: &str) -> bool {
    let declared = files.iter().find_map(|file| Declaration::of_kernel(file.text, kernel));
    // A macro wrote this kernel, and perhaps hundreds more.
    let Some(parameters) = declared else { return true };
    parameters.iter().all(|parameter| {
        parameter.number.is_some() || parameter.indirections == 0 || parameter.text.contains("void")
    })
}

/// `add` for `add` or `_Z3addPf`. `None` for a template's instance, or a kernel in a namespace.
fn name_in_source(symbol: &str) -> Option<&str> {
    let Some(mangled) = symbol.strip_prefix("_Z") else { return Some(symbol) };
    let rest = mangled.trim_start_matches(|c: char| c.is_ascii_digit());
    let length = mangled[..mangled.len() - rest.len()].parse().ok()?;
    let (name, parameters) = rest.split_at_checked(length)?;
    Some(name).filter(|_| !parameters.starts_with('I'))
}

/// What to put after the source: a variable for each kernel, which holds its pointees.
pub fn question(kernels: &[Kernel]) -> String {
    let mut text = TEMPLATES.to_owned();
    for (index, Kernel { name, .. }) in kernels.iter().enumerate() {
        let _ = writeln!(
            text,
            "__device__ auto {VARIABLE}{index} = first_kernel::describe((decltype(&{name}))0);"
        );
    }
    text
}

/// The comments to add to the real PTX. `answer` is the PTX of the question.
pub fn comments(answer: &str, kernels: &[Kernel]) -> String {
    let mut text = String::new();
    for (index, kernel) in kernels.iter().enumerate() {
        if let Some(numbers) = numbers_in(answer, &format!(" {VARIABLE}{index}[")) {
            let _ = writeln!(text, "{COMMENT}{} {}", kernel.symbol, numbers.join(" "));
        }
    }
    text
}

/// Reads `name[8] = {16, 0, 0, 0, 4};`, which may leave out zeros at the end.
fn numbers_in(ptx: &str, variable: &str) -> Option<Vec<String>> {
    let (_, rest) = ptx.split_once(variable)?;
    let (_, list) = rest.lines().next()?.split_once('{')?;
    let mut bytes = Vec::new();
    for byte in list.split(|c| !is_word_part(c)).filter(|byte| !byte.is_empty()) {
        bytes.push(byte.parse::<u8>().ok()?);
    }
    bytes.resize(bytes.len().next_multiple_of(4), 0);
    let mut numbers = Vec::new();
    for number in bytes.as_chunks().0 {
        numbers.push(u32::from_le_bytes(*number).to_string());
    }
    Some(numbers)
}

/// One for each of a kernel's first parameters. The list is empty if the PTX does not say.
pub fn pointees(ptx: &str, kernel: &str) -> Vec<Pointee> {
    let opening = format!("{COMMENT}{kernel} ");
    let line = ptx.lines().find_map(|line| line.strip_prefix(&opening)).unwrap_or_default();
    let mut numbers = line.split_whitespace();
    let mut pointees = Vec::new();
    while let Some(bytes) = numbers.next() {
        let is_struct = numbers.next() == Some("1");
        pointees.push(Pointee { bytes: bytes.parse().unwrap_or(0), is_struct });
    }
    pointees
}
