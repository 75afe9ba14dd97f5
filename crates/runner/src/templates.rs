//! Which instances of a file's templates to compile. A template has no code without one.

use first_kernel_sim::Declaration;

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

/// An instance of each template, to give a message a signature to show. One may not compile,
/// because this reads C++ only roughly.
pub fn guessed(code: &str) -> Vec<String> {
    let mut guesses = Vec::new();
    let parts: Vec<&str> = code.split("__global__").collect();
    for pair in parts.windows(2) {
        if let (Some(arguments), Some(kernel)) = (arguments(pair[0]), kernel_name(pair[1])) {
            guesses.push(format!("{kernel}<{arguments}>"));
        }
    }
    guesses
}

/// The guesses that a message may need: of templates that the file seems to launch with no arguments.
pub fn needed_for_advice(code: &str, lines: &[Line]) -> Vec<String> {
    let (named, mut guesses) = (named(lines), guessed(code));
    let has_only_templates = guesses.len() == code.matches("__global__").count();
    if lines.is_empty() || named.is_empty() && has_only_templates {
        return guesses;
    }
    guesses.retain(|guess| {
        let is_mentioned = lines.iter().any(|line| stem(line.kernel()) == stem(guess));
        is_mentioned && !named.iter().any(|instance| stem(instance) == stem(guess))
    });
    guesses
}

/// `before` leads up to a `__global__`.
fn arguments(before: &str) -> Option<String> {
    let heading = before.rsplit([';', '}']).next()?;
    let (_, after_keyword) = heading.rsplit_once("template")?;
    let (list, _) = after_keyword.trim_start().strip_prefix('<')?.rsplit_once('>')?;
    let parameters = Declaration::list(list);
    let arguments: Vec<&str> = parameters.iter().map(|one| argument(&one.text)).collect();
    (!arguments.is_empty()).then(|| arguments.join(", "))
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

/// `after` follows a `__global__`.
fn kernel_name(after: &str) -> Option<&str> {
    let heading = after.split(['{', ';']).next()?;
    let mut names = heading.split('(').filter_map(|part| part.split_whitespace().last());
    // `__launch_bounds__(256)` may come first.
    names.find(|name| !name.starts_with("__"))
}
