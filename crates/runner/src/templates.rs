//! Which instances of a file's templates to compile. A template has no code without one.

use first_kernel_cuda_source::kernels::Kernel;

use super::description::Line;

/// A name without its template arguments.
pub fn stem(name: &str) -> &str {
    name.split('<').next().unwrap_or_default().trim()
}

/// The instances that the lines name, each once.
pub fn named(lines: &[Line]) -> Vec<String> {
    let mut instances: Vec<String> = Vec::new();
    for description in lines.iter().filter_map(|line| line.parse().ok()) {
        let name = description.kernel;
        if name.contains('<') && !instances.contains(&name) {
            instances.push(name);
        }
    }
    instances
}

/// An instance of each template, to give a message a signature to show. One may not compile.
pub fn guessed(kernels: &[Kernel]) -> Vec<String> {
    let guess = |kernel: &Kernel| {
        let arguments = Vec::from_iter(kernel.template.as_ref()?.iter().map(|one| argument(one)));
        (!arguments.is_empty()).then(|| format!("{}<{}>", kernel.name, arguments.join(", ")))
    };
    kernels.iter().filter_map(guess).collect()
}

/// The guesses that a message may need: of templates that the file seems to launch with no arguments.
pub fn needed_for_advice(kernels: &[Kernel], lines: &[Line]) -> Vec<String> {
    let (named, mut guesses) = (named(lines), guessed(kernels));
    let has_only_templates = guesses.len() == kernels.len();
    if lines.is_empty() || named.is_empty() && has_only_templates {
        return guesses;
    }
    guesses.retain(|guess| {
        let is_mentioned = lines.iter().any(|line| stem(line.kernel()) == stem(guess));
        is_mentioned && !named.iter().any(|instance| stem(instance) == stem(guess))
    });
    guesses
}

fn argument(parameter: &str) -> &str {
    if let Some((_, default)) = parameter.split_once('=') {
        return default.trim();
    }
    match parameter.split(' ').next() {
        Some("typename" | "class") => "float",
        Some("bool") => "true",
        // A template's number is most often the block's size, and the example's blocks have this.
        _ => "32",
    }
}
