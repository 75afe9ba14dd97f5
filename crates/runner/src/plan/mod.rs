//! Fits each launch line to its kernel's signature, before anything is allocated or run.

mod kernel;
mod step;
mod variables;

use std::collections::HashMap;

use first_kernel_sim::{self as sim, Launch};
use first_kernel_types::{Holds, Layout};
use first_kernel_views::{commas, counted};

use super::array::{Array, ReadFile};
use super::buffer::Blueprint;
use super::description::{Argument, Contents, DataFile, Description, Line, Literal, Recipe, Size};
use super::expect::Expectation;
use super::report::Refusal;
use super::signature::{Parameter, Signature, Takes};
use super::{fill, value};
use kernel::{choose, refuse_aliases};
pub use step::{Fill, Passed, Step};
pub(crate) use variables::Variable;

/// For all the buffers of a file together.
pub const MAX_BYTES: usize = 256 << 20;

pub struct Plan<'a> {
    pub steps: Vec<Step<'a>>,
    pub buffers: Vec<Blueprint>,
    pub expectations: Vec<Expectation>,
    /// The types that the lines name, as in `zeros<Point>(4)`, apart from the built-in ones.
    types: HashMap<String, Layout>,
    /// The names that the file gives, each with its buffer once a launch has made it.
    names: Vec<(String, Option<usize>)>,
    pub(crate) variables: Vec<Variable>,
    pub(crate) read_file: Option<&'a ReadFile>,
}

impl<'a> Plan<'a> {
    /// `descriptions` are all the launches that will be added.
    pub fn new(
        descriptions: &[Description],
        types: HashMap<String, Layout>,
        read_file: Option<&'a ReadFile>,
    ) -> Self {
        let mut names = Vec::new();
        for argument in descriptions.iter().flat_map(Description::all_arguments) {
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
            variables: Vec::new(),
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
            let passed = self.pass(parameter, argument, line.number);
            arguments.push(passed.map_err(|refusal| refusal.about(&parameter.label))?);
        }
        refuse_aliases(signature, &arguments)?;
        let mut fills = Vec::new();
        for (name, values) in &description.fills {
            fills.push(
                self.fill(name, values).map_err(|refusal| refusal.about(&format!("`{name}`")))?,
            );
        }
        self.steps.push(Step { line: line.clone(), signature, launch, arguments, fills });
        Ok(())
    }

    fn pass_struct(
        &mut self,
        name: &str,
        layout: &Layout,
        fields: &[Argument],
        line: usize,
    ) -> Result<Passed, Refusal> {
        if fields.len() != layout.parts.len() {
            let names =
                Vec::from_iter(layout.parts.iter().map(|part| part.path.trim_start_matches('.')));
            return Err(Refusal::mistake(format!(
                "give {} in braces: {:.200}",
                counted(names.len(), "value"),
                names.join(", ")
            )));
        }
        let (mut bytes, mut pointers) = (vec![0; layout.bytes], Vec::new());
        for (part, field) in layout.parts.iter().zip(fields) {
            let takes = match &part.holds {
                Holds::Number(number) => Takes::Value(Layout::of_numbers("", *number, 1)),
                Holds::Pointer(element) => {
                    Takes::Buffer { element: element.clone(), is_const: false }
                }
            };
            let name = format!("{name}{}", part.path);
            let member = Parameter { label: format!("`{name}`"), name, takes };
            match self.pass(&member, field, line).map_err(|refusal| refusal.about(&member.label))? {
                Passed::Buffer(buffer) => pointers.push((part.offset, buffer)),
                Passed::Value(value) | Passed::Struct(value, _) => {
                    bytes[part.offset..part.end()].copy_from_slice(&value)
                }
            }
        }
        Ok(Passed::Struct(bytes, pointers))
    }

    fn pass(
        &mut self,
        parameter: &Parameter,
        argument: &Argument,
        line: usize,
    ) -> Result<Passed, Refusal> {
        let element = match (&parameter.takes, argument) {
            (Takes::Unsupported(what), _) => return Err(cannot_make(what)),
            (Takes::Struct(layout), Argument::Braces { fields, .. }) => {
                return self.pass_struct(&parameter.name, layout, fields, line);
            }
            (Takes::Struct(layout), _) => {
                return self.pass_struct(&parameter.name, layout, &[], line);
            }
            (_, Argument::Braces { list, .. }) => {
                return self.pass(parameter, list.as_ref().map_err(Refusal::cannot_tell)?, line);
            }
            (Takes::Value(layout), _) => return by_value(layout, argument),
            (Takes::Buffer { element, .. }, _) => element.as_ref(),
        };
        match argument {
            Argument::Null | Argument::Braces { .. } => {
                Ok(Passed::Value(vec![0; size_of::<u64>()]))
            }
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
                let array =
                    Array::read(&file.path, self.read_file).map_err(Refusal::cannot_tell)?;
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
