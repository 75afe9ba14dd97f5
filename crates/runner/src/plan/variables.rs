//! The values that a launch line gives to `__constant__` and `__device__` variables.

use first_kernel_ptx::names::short_name;
use first_kernel_sim::Module;
use first_kernel_types::Layout;
use first_kernel_types::variables::{self, Variables};
use first_kernel_views::{commas, counted};

use super::{Fill, Plan, shape};
use crate::array::Array;
use crate::description::{Argument, Contents, Recipe, Size};
use crate::fill;
use crate::report::Refusal;

/// A variable of the file.
pub struct Variable {
    pub name: String,
    pub symbol: String,
    pub bytes: usize,
    pub element: Layout,
}

impl Plan<'_> {
    pub(super) fn fill(&self, name: &str, values: &Argument) -> Result<Fill, Refusal> {
        let Some(variable) = self.variables.iter().find(|variable| variable.name == name) else {
            return Err(Refusal::mistake(
                "the file has no `__constant__` or `__device__` variable of that name that holds plain numbers",
            ));
        };
        let layout = &variable.element;
        let room = variable.bytes / layout.bytes;
        let recipe = match values {
            Argument::Literal(number) => Recipe {
                name: None,
                element: None,
                size: Size::Elements(room),
                contents: Contents::Same(*number),
                seed: None,
            },
            Argument::New(recipe) if recipe.contents != Contents::Unwritten => recipe.clone(),
            Argument::File(file) => Array::read(&file.path, self.read_file)
                .map_err(Refusal::cannot_tell)?
                .recipe(file, layout)?,
            _ => return Err(Refusal::mistake("give a number, a list or a file")),
        };
        let size = match recipe.size {
            Size::Listed { numbers, .. } => Size::Listed { numbers, row: None },
            size => size,
        };
        let (len, _) = shape(size, layout)?;
        if len > room {
            return Err(Refusal::mistake(format!(
                "it has room for {}, and was given {}",
                counted(room, "element"),
                commas(len)
            )));
        }
        fill::check(&recipe.contents, layout).map_err(Refusal::mistake)?;
        let bytes = fill::bytes(&recipe.contents, layout, len, recipe.seed.unwrap_or(0));
        Ok(Fill { name: name.into(), symbol: variable.symbol.clone(), bytes })
    }
}

impl Variable {
    /// `described` is PTX from clang, which gives each variable's type.
    pub fn all(module: &Module, described: &str) -> Vec<Self> {
        let arrays = Variables::in_ptx(described).arrays;
        let variable = |array: variables::Array| {
            let name = short_name(&array.symbol);
            let (symbol, bytes) = module.variable(&name)?;
            Some(Self { name, symbol: symbol.into(), bytes, element: array.element })
        };
        arrays.into_iter().filter_map(variable).collect()
    }
}
