//! The reader's variables, and which of them are in scope at each statement of unoptimised code.

use std::collections::HashMap;

use first_kernel_types::debug::Types;
use first_kernel_types::variables::Local;

use super::cursor::Cursor;
use super::lines::Lines;
use super::metadata::{Metadata, Node, id};
use super::model::{Function, Instruction, Op, Text};

/// A debugger has no room for more of one variable.
const MOST_PARTS: usize = 64;
const MAX_NESTING: usize = 256;

/// What a debugger needs to know of a function, by the indices of a block and an instruction.
pub type Annotations<'a> = HashMap<(usize, usize), Annotation<'a>>;

#[derive(Default)]
pub struct Annotation<'a> {
    /// The variables that begin just before the instruction.
    pub declarations: Vec<Declaration<'a>>,
    /// The last variable in scope. The outer `None` is for code that the compiler has added.
    pub scope: Option<Option<usize>>,
}

pub struct Declaration<'a> {
    pub variable: usize,
    /// The last variable in scope before it.
    pub outer: Option<usize>,
    /// The value that holds its address.
    pub address: &'a str,
    /// Those that lose their contents here. A parameter keeps them.
    pub fresh_bytes: usize,
}

pub struct Scopes<'t, 'a> {
    metadata: &'t Metadata<'a>,
    lines: &'t Lines<'t, 'a>,
    types: &'t Types,
    pub locals: Vec<Local>,
    /// For a scope, and the call at which it is inlined.
    latest: HashMap<(Option<usize>, Option<usize>), usize>,
}

impl<'t, 'a> Scopes<'t, 'a> {
    pub fn new(metadata: &'t Metadata<'a>, lines: &'t Lines<'t, 'a>, types: &'t Types) -> Self {
        Self { metadata, lines, types, locals: Vec::new(), latest: HashMap::new() }
    }

    /// Without optimisation, clang writes statements in the order of the source.
    pub fn annotate(&mut self, function: &Function<'a>) -> Annotations<'a> {
        self.latest.clear();
        let mut annotations = Annotations::new();
        let mut records = function.debug_records.iter().peekable();
        for (block_index, block) in function.blocks.iter().enumerate() {
            for (index, instruction) in block.instructions.iter().enumerate() {
                let mut annotation = Annotation::default();
                // Both are parts of the module's text.
                let is_earlier = |record: &&Text| record.0.as_ptr() < instruction.text.0.as_ptr();
                while let Some(record) = records.next_if(is_earlier) {
                    annotation.declarations.extend(self.declare(*record));
                }
                annotation.scope = self.scope_of(instruction);
                annotations.insert((block_index, index), annotation);
            }
        }
        annotations
    }

    fn scope_of(&self, instruction: &Instruction) -> Option<Option<usize>> {
        let is_the_readers =
            instruction.place.is_some() && !matches!(instruction.op, Op::Allocate(..));
        let (location, _) =
            self.lines.readers_location(instruction.text.0).filter(|_| is_the_readers)?;
        Some(self.last_variable(location))
    }

    fn last_variable(&self, location: &Node) -> Option<usize> {
        let outer = |scope: &usize| {
            self.metadata
                .get(Some(*scope))
                .filter(|node| node.kind != "!DISubprogram")?
                .link("scope")
        };
        let mut outwards = std::iter::successors(location.link("scope"), outer).take(MAX_NESTING);
        outwards
            .find_map(|scope| self.latest.get(&(Some(scope), location.link("inlinedAt"))).copied())
    }

    /// Reads `#dbg_declare(ptr %5, !20, !DIExpression(), !21)`. Any other form is left out.
    fn declare(&mut self, record: Text<'a>) -> Option<Declaration<'a>> {
        let words = Vec::from_iter(record.tokens());
        let [
            "#dbg_declare",
            "(",
            "ptr",
            address,
            ",",
            variable,
            ",",
            "!DIExpression",
            "(",
            ")",
            ",",
            location,
            ")",
        ] = words[..]
        else {
            return None;
        };
        let (variable, location) =
            (self.metadata.get(id(variable))?, self.metadata.get(id(location))?);
        self.lines.file_of(location)?;
        let name = variable.string("name")?;
        // clang adds variables of its own to a range-based `for`.
        if variable.has_flag("DIFlagArtificial") && name != "this" {
            return None;
        }
        let address = Cursor::new(address).name('%').ok()?;
        let (ty, is_parameter) = (variable.link("type"), variable.number("arg").is_some());
        let parts = self.types.parts(ty, MOST_PARTS).0;
        let fresh_bytes =
            parts.iter().filter(|_| !is_parameter).map(|part| part.end()).max().unwrap_or(0);
        let outer = self.last_variable(location);
        self.locals.push(Local { name, outer, is_parameter, parts });
        let index = self.locals.len() - 1;
        self.latest.insert((variable.link("scope"), location.link("inlinedAt")), index);
        Some(Declaration { variable: index, outer, address, fresh_bytes })
    }
}
