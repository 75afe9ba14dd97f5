//! From a file's launch lines to a plan, with whichever compiler is at hand.

use super::advice::Adviser;
use super::description::Line;
use super::plan::Plan;
use super::report::Refusal;
use super::signature::Signature;
use super::templates;

const MAX_LAUNCHES: usize = 1000;

pub fn check_count(file: &str, lines: &[Line]) -> Result<(), Refusal> {
    if lines.len() > MAX_LAUNCHES {
        let message = format!("{file} is over the limit of {MAX_LAUNCHES} launch lines");
        return Err(Refusal::cannot_tell(message));
    }
    Ok(())
}

/// If only the instances that the lines name keep the file from compiling, this gives their error,
/// and a program without them to draw advice from.
pub fn compile_for<Program>(
    lines: &[Line],
    code: &str,
    compile: impl Fn(&[String]) -> Result<Program, Refusal>,
) -> Result<(Program, Option<Refusal>), Refusal> {
    let named = templates::named(lines);
    let guesses = templates::needed_for_advice(code, lines);
    if !guesses.is_empty()
        && let Ok(program) = compile(&[named.as_slice(), &guesses].concat())
    {
        return Ok((program, None));
    }
    match compile(&named) {
        Ok(program) => Ok((program, None)),
        Err(refusal) if named.is_empty() => Err(refusal),
        Err(refusal) => match compile(&templates::guessed(code)) {
            Ok(program) => Ok((program, Some(refusal))),
            Err(_) => Err(refusal),
        },
    }
}

pub fn make_plan<'a>(
    lines: &[Line],
    code: &'a str,
    signatures: &'a [Signature<'a>],
    adviser: &Adviser,
) -> Result<Plan<'a>, Refusal> {
    if lines.is_empty() {
        return Err(adviser.no_launch());
    }
    let mut descriptions = Vec::new();
    for line in lines {
        let description = line.parse().map_err(|reason| {
            let refusal = Refusal::cannot_tell(format!("cannot read the launch line: {reason}"));
            adviser.about(line, refusal)
        })?;
        descriptions.push(description);
    }
    let mut plan = Plan::new(code, &descriptions);
    for (line, description) in lines.iter().zip(&descriptions) {
        let added = plan.add(line, description, signatures);
        added.map_err(|refusal| adviser.about(line, refusal))?;
    }
    Ok(plan)
}
