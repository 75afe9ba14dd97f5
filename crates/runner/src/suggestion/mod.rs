//! Launch lines to show when a file's are missing or wrong. Each has run cleanly on the simulator.

mod candidates;
mod draft;
pub mod known;
pub mod trial;

use crate::signature::Takes;
use draft::Draft;
pub use draft::sizes;
use known::Known;
use trial::Trials;

const MOST_TRIALS: usize = 60;
/// For one kernel. It takes about a second.
const MOST_SPENT: u64 = 30_000_000;

/// Help, which starts with a line break. `verb` is what the reader should do with the lines.
pub fn help(launches: &[Known], trials: &mut Trials, source: &str, verb: &str) -> String {
    let (mut draft, mut unknown) = (Draft::default(), String::new());
    for known in launches {
        if !known.signature.parameters.iter().all(|parameter| can_be_given(&parameter.takes)) {
            unknown += &format!(
                "\nhelp: a launch line passes only numbers, plain structs and buffers of them, so \
                 launch `{}` from a Rust program",
                known.signature.name
            );
            continue;
        }
        if let Some(parameter) =
            known.signature.parameters.iter().find(|one| matches!(one.takes, Takes::Struct(_)))
        {
            unknown += &format!(
                "\nhelp: give {} its fields in braces, with a buffer for each pointer, as in `{{zeros(64), 64}}`",
                parameter.label
            );
            continue;
        }
        match extend(&draft, known, trials, source.contains("extern __shared__")) {
            Ok(longer) => draft = longer,
            Err(first_failure) => unknown += &what_to_supply(known, &first_failure),
        }
    }
    let lines = draft.lines();
    let these = match lines.len() {
        0 => return unknown,
        1 => "a line like this",
        _ => "lines like these",
    };
    let lines = String::from_iter(lines.iter().map(|line| format!("\n    // launch: {line}")));
    format!("\nhelp: {verb} {these}, with sizes that suit your kernel:{lines}{unknown}")
}

fn can_be_given(takes: &Takes) -> bool {
    match takes {
        Takes::Buffer { element: Some(layout), .. } => layout.obstacle().is_none(),
        takes => !matches!(takes, Takes::Unsupported(_)),
    }
}

/// The draft with a clean launch added, and one with no warning if there is any.
fn extend(
    draft: &Draft,
    known: &Known,
    trials: &mut Trials,
    has_dynamic_shared: bool,
) -> Result<Draft, String> {
    let (mut best, mut first_failure) = (None::<(usize, Draft)>, None);
    trials.spent = 0;
    for candidate in candidates::all(known, has_dynamic_shared).iter().take(MOST_TRIALS) {
        let mut longer = draft.clone();
        longer.add(known, candidate);
        match trials.settle(&mut longer, draft.buffers.len()) {
            Ok(0) => return Ok(longer),
            Ok(warnings) if best.as_ref().is_none_or(|(fewest, _)| warnings < *fewest) => {
                best = Some((warnings, longer));
            }
            Ok(_) => {}
            Err(title) => first_failure = first_failure.or(Some(title)),
        }
        if trials.spent > MOST_SPENT {
            break;
        }
    }
    best.map(|(_, draft)| draft).ok_or(first_failure.unwrap_or_default())
}

fn what_to_supply(known: &Known, first_failure: &str) -> String {
    let (name, parameters) = (&known.signature.name, &known.signature.parameters);
    let block = known.block.map_or("THREADS".into(), draft::sizes);
    let arguments =
        Vec::from_iter(parameters.iter().map(|parameter| parameter.name.to_uppercase()));
    let mut text = format!(
        "\nhelp: no launch line is known for `{name}`. Its form is `// launch: {name}<<<BLOCKS, {block}>>>({})`",
        arguments.join(", ")
    );
    for parameter in parameters {
        let what = match parameter.takes {
            Takes::Buffer { .. } => {
                "a buffer with values that suit it, such as `[1, 2, 3]` or `zeros(64)`"
            }
            _ => "its value",
        };
        text += &format!("\n    for {}, give {what}", parameter.label);
    }
    text + &format!(
        "\nnote: made-up arguments gave this, which may not be the kernel's fault: {first_failure}"
    )
}
