//! Fits each launch line to its kernel's signature, before anything is allocated or run.

use std::collections::HashMap;

use first_kernel_sim::{self as sim, Launch};
use first_kernel_types::{Layout, RustType};
use first_kernel_views::{commas, counted};

use super::array::{Array, ReadFile};
use super::buffer::Blueprint;
use super::description::{Argument, Contents, DataFile, Description, Line, Literal, Recipe, Size};
use super::expect::Expectation;
use super::report::Refusal;
use super::signature::{self, Parameter, Signature, Takes};
use super::{fill, value};

/// For all the buffers of a file together.
pub const MAX_BYTES: usize = 256 << 20;
const MOST_NAMES: usize = 20;

pub struct Plan<'a> {
    pub steps: Vec<Step<'a>>,
    pub buffers: Vec<Blueprint>,
    pub expectations: Vec<Expectation>,
    /// The types that the lines name, as in `zeros<Point>(4)`, apart from the built-in ones.
    types: HashMap<String, Layout>,
    /// The names that the file gives, each with its buffer once a launch has made it.
    names: Vec<(String, Option<usize>)>,
    pub(crate) read_file: Option<&'a ReadFile>,
}

/// One launch.
pub struct Step<'a> {
    pub line: Line,
    pub signature: &'a Signature<'a>,
    pub launch: Launch,
    pub arguments: Vec<Passed>,
}

#[derive(PartialEq)]
pub enum Passed {
    Value(Vec<u8>),
    /// Its place among the plan's buffers.
    Buffer(usize),
}

impl Step<'_> {
    pub fn threads(&self) -> u64 {
        let sizes = self.launch.grid.into_iter().chain(self.launch.block);
        sizes.map(u64::from).fold(1, u64::saturating_mul)
    }

    pub fn passes(&self, buffer: usize) -> bool {
        self.arguments.contains(&Passed::Buffer(buffer))
    }

    /// For each buffer that it passes, the first argument's place and the buffer's.
    pub fn buffers(&self) -> Vec<(usize, usize)> {
        let mut places = Vec::new();
        for (argument, passed) in self.arguments.iter().enumerate() {
            if let Passed::Buffer(buffer) = passed
                && !self.arguments[..argument].contains(passed)
            {
                places.push((argument, *buffer));
            }
        }
        places
    }
}

impl<'a> Plan<'a> {
    /// `descriptions` are all the launches that will be added.
    pub fn new(
        descriptions: &[Description],
        types: HashMap<String, Layout>,
        read_file: Option<&'a ReadFile>,
    ) -> Self {
        let mut names = Vec::new();
        for argument in descriptions.iter().flat_map(|description| &description.arguments) {
            if let Argument::New(Recipe { name: Some(name), .. })
            | Argument::File(DataFile { name: Some(name), .. }) = argument
            {
                names.push((name.clone(), None));
            }
        }
        Self {
            steps: Vec::new(),
            buffers: Vec::new(),
            expectations: Vec::new(),
            types,
            names,
            read_file,
        }
    }

    pub fn add(
        &mut self,
        line: &Line,
        description: &Description,
        signatures: &'a [Signature<'a>],
    ) -> Result<(), Refusal> {
        let signature = choose(signatures, description)?;
        let mut launch = Launch::new(description.grid, description.block);
        launch.shared_bytes = description.shared_bytes;
        match launch.check(signature.kernel) {
            // The simulator's own limit is no reason to keep a launch from a GPU.
            Ok(()) | Err(sim::Error::NotSimulated(_)) => {}
            Err(error) => return Err(Refusal::mistake(error)),
        }
        let mut arguments = Vec::new();
        for (parameter, argument) in signature.parameters.iter().zip(&description.arguments) {
            let passed =
                self.pass(parameter, argument, line.number).map_err(|refusal| Refusal {
                    message: format!("for {}, {}", parameter.label, refusal.message),
                    ..refusal
                })?;
            arguments.push(passed);
        }
        refuse_aliases(signature, &arguments)?;
        self.steps.push(Step { line: line.clone(), signature, launch, arguments });
        Ok(())
    }

    fn pass(
        &mut self,
        parameter: &Parameter,
        argument: &Argument,
        line: usize,
    ) -> Result<Passed, Refusal> {
        let element = match (&parameter.takes, argument) {
            (Takes::Unsupported(what), _) => return Err(cannot_make(what)),
            (Takes::Value(layout), _) => return by_value(layout, argument),
            (Takes::Buffer { element, .. }, _) => element.as_ref(),
        };
        match argument {
            Argument::Null => Ok(Passed::Value(vec![0; size_of::<u64>()])),
            Argument::Literal(number) => {
                Err(Refusal::mistake(format!("give a buffer, not the number {number}")))
            }
            Argument::Named(name) => self.earlier_buffer(name, element),
            Argument::New(recipe) => {
                let layout = self.layout_of(recipe.element.as_ref(), element)?;
                self.new_buffer(recipe, layout, parameter, line)
            }
            Argument::File(file) => {
                let layout = self.layout_of(file.element.as_ref(), element)?;
                let array = Array::read(file, self.read_file).map_err(Refusal::cannot_tell)?;
                let recipe = array.recipe(file, &layout)?;
                self.new_buffer(&recipe, layout, parameter, line)
            }
        }
    }

    fn earlier_buffer(&self, name: &str, element: Option<&Layout>) -> Result<Passed, Refusal> {
        let known = self.names.iter().find(|(known, _)| known == name);
        let Some(&(_, Some(index))) = known else {
            return Err(Refusal::mistake(format!(
                "no buffer is named `{name}` yet. Name one where it is made, as in `{name} = \
                 zeros(64)`"
            )));
        };
        let held = &self.buffers[index].layout;
        if element.is_some_and(|wanted| !are_alike(held, wanted)) {
            return Err(Refusal::mistake(format!("`{name}` holds `{}`", held.name)));
        }
        Ok(Passed::Buffer(index))
    }

    fn new_buffer(
        &mut self,
        recipe: &Recipe,
        layout: Layout,
        parameter: &Parameter,
        line: usize,
    ) -> Result<Passed, Refusal> {
        let (len, width) = shape(recipe.size, &layout)?;
        fill::check(&recipe.contents, &layout).map_err(Refusal::mistake)?;
        let used: usize = self.buffers.iter().map(|buffer| buffer.len * buffer.layout.bytes).sum();
        if len.saturating_mul(layout.bytes) > MAX_BYTES - used {
            return Err(Refusal::cannot_tell(format!(
                "the buffer is too large: a file's buffers may hold {} MiB in all, which leaves \
                 room here for {}",
                MAX_BYTES >> 20,
                counted((MAX_BYTES - used) / layout.bytes, "element")
            )));
        }
        let index = self.buffers.len();
        let name = match &recipe.name {
            Some(name) => self.claim(name, index)?,
            None => self.unused_name(&parameter.name),
        };
        let (contents, seed) = (recipe.contents.clone(), recipe.seed.unwrap_or(index as u64));
        self.buffers.push(Blueprint { name, line, layout, len, width, contents, seed });
        Ok(Passed::Buffer(index))
    }

    /// A type in the launch line overrules the signature's, as a cast would.
    pub(crate) fn layout_of(
        &self,
        written: Option<&String>,
        element: Option<&Layout>,
    ) -> Result<Layout, Refusal> {
        let layout = match written {
            Some(name) => Layout::built_in(name).or_else(|| self.types.get(name).cloned()).ok_or(
                Refusal::cannot_tell(format!("`{name}` is no number, vector or plain struct")),
            )?,
            None => element.cloned().ok_or(Refusal::cannot_tell(
                "the type of the elements is unknown. Give one, as in `zeros<float>(64)`",
            ))?,
        };
        layout.obstacle().map_or(Ok(layout), |obstacle| Err(cannot_make(obstacle)))
    }

    fn claim(&mut self, name: &str, index: usize) -> Result<String, Refusal> {
        match self.names.iter_mut().find(|(known, _)| known == name) {
            Some((_, buffer @ None)) => *buffer = Some(index),
            _ => {
                return Err(Refusal::mistake(format!(
                    "a buffer is already named `{name}`. To use it again, write `{name}` alone"
                )));
            }
        }
        Ok(name.into())
    }

    /// `out`, and then `out#2`.
    fn unused_name(&self, parameter: &str) -> String {
        let is_reserved = self.names.iter().any(|(name, _)| name == parameter);
        let mut count = 1 + usize::from(is_reserved);
        for buffer in &self.buffers {
            let is_numbered = buffer.name.split_once('#').is_some_and(|(of, _)| of == parameter);
            count += usize::from(is_numbered || buffer.name == parameter && !is_reserved);
        }
        if count == 1 { parameter.into() } else { format!("{parameter}#{count}") }
    }
}

fn cannot_make(what: impl std::fmt::Display) -> Refusal {
    Refusal::cannot_tell(format!("a launch line cannot make {what}"))
}

/// A host program's borrows keep safe Rust from aliasing, and a launch line must too.
fn refuse_aliases(signature: &Signature, arguments: &[Passed]) -> Result<(), Refusal> {
    let mut buffers = Vec::new();
    for (place, passed) in
        arguments.iter().enumerate().filter(|(_, passed)| matches!(passed, Passed::Buffer(_)))
    {
        let Some(declared) = &signature.kernel.parameters[place].declared else { continue };
        let Some(rust) = &declared.rust else { continue };
        let clashes = |(other, earlier, _): &&(_, &RustType, _)| {
            *other == passed
                && (rust.is_exclusive
                    || earlier.is_exclusive
                    || rust.is_written != earlier.is_written)
        };
        if let Some((_, _, earlier)) = buffers.iter().find(clashes) {
            return Err(Refusal::mistake(format!(
                "in Rust, one buffer cannot be both `{earlier}` and `{}`: give a second buffer",
                declared.text
            )));
        }
        buffers.push((passed, rust, &declared.text));
    }
    Ok(())
}

fn choose<'a>(
    signatures: &'a [Signature<'a>],
    description: &Description,
) -> Result<&'a Signature<'a>, Refusal> {
    let (name, given) = (&description.kernel, description.arguments.len());
    let named = signature::named(signatures, name);
    let lacks_arguments = |known: &&Signature| known.name.contains('<') && !name.contains('<');
    if !named.is_empty() && named.iter().all(lacks_arguments) {
        return Err(Refusal::mistake(format!("`{name}` is a template, so give its arguments")));
    }
    let mut fitting = named.clone();
    fitting.retain(|signature| !lacks_arguments(signature));
    fitting.retain(|signature| signature.parameters.len() == given);
    match (&fitting[..], named.first()) {
        ([only], _) => Ok(only),
        ([], Some(first)) => Err(Refusal::mistake(wrong_count(first, given))),
        ([], None) if signatures.is_empty() => {
            Err(Refusal::mistake(format!("there is no kernel named `{name}`")))
        }
        ([], None) => Err(Refusal::mistake(format!(
            "there is no kernel named `{name}`; the file has {}",
            names_of(signatures.iter())
        ))),
        _ => Err(Refusal::cannot_tell(format!(
            "`{name}` could be any of {}. Write one of those, or rename one if they are the same",
            names_of(fitting.into_iter())
        ))),
    }
}

fn names_of<'a>(mut signatures: impl Iterator<Item = &'a Signature<'a>>) -> String {
    let listed = signatures.by_ref().take(MOST_NAMES);
    let mut names: Vec<String> = listed.map(|signature| format!("`{}`", signature.name)).collect();
    if signatures.next().is_some() {
        names.push("…".into());
    }
    names.join(", ")
}

fn wrong_count(signature: &Signature, given: usize) -> String {
    let takes = counted(signature.parameters.len(), "argument");
    let mut text = format!("`{}` takes {takes}, but got {given}", signature.name);
    if let Some(missing) = signature.parameters.get(given) {
        text += &format!(": nothing for {}", missing.label);
    }
    text
}

fn by_value(layout: &Layout, argument: &Argument) -> Result<Passed, Refusal> {
    let wanted = layout.fields.len();
    let numbers: Vec<Literal> = match argument {
        Argument::Literal(number) if wanted == 1 => vec![*number],
        Argument::New(Recipe { contents: Contents::List(numbers), name: None, .. })
            if numbers.len() == wanted =>
        {
            numbers.clone()
        }
        _ if wanted > 1 => {
            return Err(Refusal::mistake(format!("give a list of {wanted} numbers, in braces")));
        }
        Argument::Named(name) => {
            return Err(Refusal::mistake(format!("give a number, not the name `{name}`")));
        }
        _ => return Err(Refusal::mistake("give a number, not a buffer")),
    };
    let contents = Contents::List(numbers);
    fill::check(&contents, layout).map_err(Refusal::mistake)?;
    Ok(Passed::Value(fill::bytes(&contents, layout, 1, 0)))
}

/// The number of elements, and the length of a row if there are rows.
pub(crate) fn shape(size: Size, layout: &Layout) -> Result<(usize, Option<usize>), Refusal> {
    let fields = layout.fields.len();
    match size {
        Size::Elements(len) => Ok((len, None)),
        Size::Image { width, height } => Ok((width.saturating_mul(height), Some(width))),
        Size::Listed { numbers, row } if row.unwrap_or(numbers).is_multiple_of(fields) => {
            // `[[1, 2], [3, 4]]` is a square of `float`s, but a plain list of two `float2`s.
            let width = row.map(|row| row / fields).filter(|width| *width > 1);
            Ok((numbers / fields, width))
        }
        Size::Listed { numbers, row } => Err(Refusal::mistake(format!(
            "each element holds {fields} numbers, and the list has {}",
            commas(row.unwrap_or(numbers))
        ))),
    }
}

/// A `float` buffer may go on to a `float4*`, and an `int` one to an `unsigned*` or a `char*`.
fn are_alike(held: &Layout, wanted: &Layout) -> bool {
    // Nothing is known of what an opaque type holds.
    let Some(wanted) = wanted.fields.first() else { return true };
    let (held, wanted) = (held.fields[0].number, wanted.number);
    let are_integers = value::whole_range(held).is_some() && value::whole_range(wanted).is_some();
    let is_bytes = wanted.bytes() == 1;
    held == wanted || is_bytes || are_integers && held.bytes() == wanted.bytes()
}
