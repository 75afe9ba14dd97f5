//! Which instances of a file's templates to compile. A template has no code without one.

use first_kernel_cuda_source::kernels::Kernel;
use first_kernel_cuda_source::launches::HostLaunch;

use super::description::Line;

/// A name without its template arguments.
pub fn stem(name: &str) -> &str {
    name.split('<').next().unwrap_or_default().trim()
}

/// The instances that the lines name, each once.
pub fn named(lines: &[Line]) -> Vec<String> {
    let mut instances: Vec<String> = Vec::new();
    for name in lines.iter().filter_map(Line::instance) {
        if !instances.contains(&name) {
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

/// The guesses, with the instances that the host code launches in the place of their templates'.
pub fn as_launched(guesses: &[String], launches: &[HostLaunch]) -> Vec<String> {
    let mut instances = Vec::new();
    for guess in guesses {
        let names = launches.iter().map(|launch| &launch.kernel);
        let mut launched = names.filter(|name| name.contains('<') && stem(name) == stem(guess));
        instances.push(launched.next().unwrap_or(guess).clone());
    }
    instances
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
