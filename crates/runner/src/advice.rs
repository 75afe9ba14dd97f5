//! What to say about a launch line that is missing or wrong.

use first_kernel_cuda_source::launches::HostLaunch;
use first_kernel_sim::Module;

use super::builder::{Builder, Stop};
use super::description::Line;
use super::report::Refusal;
use super::signature::{self, Signature};
use super::suggestion;
use super::suggestion::known::{Known, Part};
use super::suggestion::trial::Trials;

const MOST_EXAMPLES: usize = 6;
const QUOTED_CHARACTERS: usize = 200;

/// A launch line that is missing or wrong.
pub enum Trouble<'a> {
    NoLine,
    Line(&'a Line, Refusal),
    /// The compiler's error about a template's instance.
    Instance(Refusal),
}

pub struct Adviser<'a> {
    pub module: &'a Module,
    pub instances: &'a [(String, String)],
    pub signatures: &'a [Signature<'a>],
    pub launches: &'a [HostLaunch],
    pub has_template: bool,
}

/// Adds the comment that is at fault.
pub fn at_line(refusal: Refusal, line: &Line, file: &first_kernel_compilation::Request) -> Refusal {
    let (name, number, quoted) = (file.file_name, line.number, quote(file.source, line));
    let message = format!("{}\n  --> {name}:{number}\n{number:>4} | {quoted}", refusal.message);
    Refusal { message, line: Some(number), ..refusal }
}

impl<'a> Adviser<'a> {
    /// Adds right lines to what is wrong.
    pub fn explain<I>(
        &self,
        trouble: Trouble,
        builder: &mut Builder<I>,
    ) -> Result<Refusal, Stop<I>> {
        let (file, source) = (builder.file.file_name, builder.file.source);
        let mut meant = Vec::new();
        let verb = if matches!(trouble, Trouble::NoLine) { "add" } else { "write" };
        let mut refusal = match trouble {
            Trouble::NoLine => Refusal::cannot_tell(format!("{file} has no `// launch:` line")),
            Trouble::Line(line, refusal) => {
                meant = signature::named(self.signatures, line.kernel());
                at_line(refusal, line, &builder.file)
            }
            Trouble::Instance(refusal) => {
                let note =
                    "the rest compiles, so check each name and template argument before a `<<<`";
                Refusal {
                    message: format!("{}\nnote: {note}", refusal.message.trim_end()),
                    ..refusal
                }
            }
        };
        if meant.is_empty() {
            meant = self.signatures.iter().collect();
        }
        if meant.is_empty() {
            refusal.message += self.about_no_kernel();
            return Ok(refusal);
        }
        let launches = self.launches_of(&meant, builder)?;
        let instances = Vec::from_iter(self.instances.iter().map(|(name, _)| name.clone()));
        let checking = builder.checking_build(&instances)?.ok();
        let mut trials =
            Trials { module: self.module, signatures: self.signatures, checking, spent: 0 };
        refusal.message += &suggestion::help(&launches, &mut trials, source, verb);
        Ok(refusal)
    }

    fn about_no_kernel(&self) -> &'static str {
        if self.has_template {
            "\nhelp: a template has no code until a launch line gives its arguments, as in \
             `// launch: name<float, 3><<<2, 32>>>(…)`"
        } else if self.module.is_rust() {
            "\nhelp: the compiler found no kernel. A kernel is marked `#[kernel]`"
        } else {
            "\nhelp: the compiler found no kernel. A kernel is marked `__global__`"
        }
    }

    /// One for each kernel: first those that the program launches, in its order.
    fn launches_of<I>(
        &self,
        meant: &[&'a Signature<'a>],
        builder: &mut Builder<I>,
    ) -> Result<Vec<Known<'a>>, Stop<I>> {
        let mut left = meant.to_vec();
        let mut all = Vec::new();
        for launch in self.launches {
            let named = signature::named(self.signatures, &launch.kernel);
            let is_launched = |one: &&Signature| {
                one.parameters.len() == launch.arguments.len()
                    && named.iter().any(|other| other.name == one.name)
            };
            if let Some(place) =
                left.iter().position(is_launched).filter(|_| all.len() < MOST_EXAMPLES)
            {
                all.push(learn_from(launch, left.remove(place), builder)?);
            }
        }
        all.extend(left.into_iter().map(|signature| Known::new(signature, None)));
        all.truncate(MOST_EXAMPLES);
        Ok(all)
    }
}

fn learn_from<'a, I>(
    launch: &HostLaunch,
    signature: &'a Signature<'a>,
    builder: &mut Builder<I>,
) -> Result<Known<'a>, Stop<I>> {
    let mut known = Known::new(signature, Some(launch));
    let all = known.questions(launch);
    // One part that does not compile spoils the rest. The block matters most.
    let of_the_block =
        Vec::from_iter(all.iter().filter(|(part, _)| matches!(part, Part::Block(_))).cloned());
    for questions in [all, of_the_block] {
        let (parts, expressions): (Vec<_>, Vec<_>) = questions.into_iter().unzip();
        if let Some(values) = builder.evaluate(&expressions, false)? {
            parts.into_iter().zip(values).for_each(|(part, value)| known.learn(part, value));
            break;
        }
    }
    Ok(known)
}

fn quote(source: &str, line: &Line) -> String {
    let written = source.lines().nth(line.number - 1).unwrap_or_default().trim();
    let mut quoted: String = written.chars().take(QUOTED_CHARACTERS).collect();
    if quoted.len() < written.len() {
        quoted.push('…');
    }
    quoted
}
