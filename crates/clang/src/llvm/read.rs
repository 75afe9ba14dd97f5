//! A whole module: its variables and its functions.

use std::collections::HashMap;

use super::cursor::{Cursor, Read};
use super::instructions::{self, alignment, checked_alignment};
use super::lines::Lines;
use super::metadata::Metadata;
use super::model::{Block, Function, Global, Module, Parameter, Space, Text};
use super::types::{Type, Types};
use super::values::Values;
use crate::error::{At, Error};

const TARGET: &str = "target triple = \"nvptx64-nvidia-cuda\"";
/// How the lines start that say nothing about the code, or are read elsewhere.
const PASSED_OVER: [&str; 9] =
    [";", "source_filename", "target ", "%", "$", "!", "attributes ", "@llvm.", "declare "];

pub fn read(ir: &str) -> Read<Module<'_>> {
    // clang prints the list of flags after all the code.
    if !ir.contains(TARGET) || !ir.contains("\n!llvm.module.flags") {
        return Err(Error::damaged("it is not a whole module for a GPU"));
    }
    let types = Types::of(ir);
    let metadata = Metadata::of(ir);
    let reader =
        Reader { values: Values::new(&types), lines: Lines::of(&metadata), bounds: bounds(ir) };
    let mut module = Module::default();
    let mut rest = ir;
    while let Some(line) = take_line(&mut rest) {
        if line.starts_with("define ") {
            let (body, after) =
                rest.split_once("\n}").ok_or_else(|| Error::damaged("a function has no end"))?;
            module.functions.push(reader.definition(line, body)?);
            rest = after;
        } else if line.starts_with("declare ") && !line.contains("@llvm.") {
            module.functions.push(reader.heading(line)?);
        } else if line.is_empty() || PASSED_OVER.iter().any(|start| line.starts_with(start)) {
            continue;
        } else {
            module.globals.push(reader.global(line)?);
        }
    }
    module.files = reader.lines.files;
    module.types = super::signatures::types(&metadata);
    module.signatures = super::signatures::of(&module.functions, &metadata, &module.types);
    module.metadata = metadata;
    Ok(module)
}

fn take_line<'a>(rest: &mut &'a str) -> Option<&'a str> {
    let line = rest.split_inclusive('\n').next()?;
    *rest = &rest[line.len()..];
    Some(line.trim_end())
}

/// For each group of attributes that limits a block's threads, its name and the limit.
fn bounds(ir: &str) -> HashMap<&str, u32> {
    let bound = |line| {
        let cursor = Cursor::new(str::strip_prefix(line, "attributes ")?);
        let (_, after) = line.split_once("\"nvvm.maxntid\"=\"")?;
        Some((cursor.peek(), after.split('"').next()?.parse().ok()?))
    };
    ir.lines().filter_map(bound).collect()
}

struct Reader<'t, 'a> {
    values: Values<'t, 'a>,
    lines: Lines<'t, 'a>,
    bounds: HashMap<&'a str, u32>,
}

impl<'a> Reader<'_, 'a> {
    fn global(&self, line: &'a str) -> Read<Global<'a>> {
        let mut cursor = Cursor::new(line);
        let name = cursor.name('@')?;
        cursor.expect("=")?;
        let (mut space, mut is_external) = (Space::Global, false);
        loop {
            match cursor.take()? {
                "global" | "constant" => break,
                "external" | "extern_weak" => is_external = true,
                "alias" | "ifunc" => return Err(Error::not_available("an alias of a symbol")),
                // Only an address space has a number here.
                "3" => space = Space::Shared,
                "4" => space = Space::Constant,
                _ => {}
            }
        }
        let ty = self.values.types.read(&mut cursor)?;
        let initial = match is_external {
            true => None,
            false => Some(self.values.of_type(&mut cursor, &ty)?.value),
        };
        let align = alignment(&cursor)?.max(ty.align);
        Ok(Global { name, text: Text(line), space, ty, align, initial })
    }

    fn heading(&self, line: &'a str) -> Read<Function<'a>> {
        let mut cursor = Cursor::new(line);
        let is_kernel = cursor.after("ptx_kernel").is_some();
        let result = self.values.types.read(&mut cursor)?;
        let name = cursor.name('@')?;
        cursor.expect("(")?;
        let parameters = cursor.list(")", |cursor| self.parameter(cursor))?;
        let mut max_threads = None;
        while let Ok(word) = cursor.take() {
            max_threads = max_threads.or(self.bounds.get(word).copied());
        }
        let place = self.lines.place(line);
        Ok(Function {
            name,
            heading: Text(line),
            is_kernel,
            result,
            parameters,
            max_threads,
            blocks: Vec::new(),
            debug_records: Vec::new(),
            annotations: HashMap::new(),
            place,
        })
    }

    fn parameter(&self, cursor: &mut Cursor<'a>) -> Read<Parameter<'a>> {
        let ty = if cursor.eat("...") { Type::VOID } else { self.values.types.read(cursor)? };
        let mut parameter =
            Parameter { name: "", ty, by_value: None, align: 1, is_read_only: false };
        while ![",", ")"].contains(&cursor.peek()) {
            if cursor.eat("byval") {
                cursor.expect("(")?;
                parameter.by_value = Some(self.values.types.read(cursor)?);
                cursor.expect(")")?;
            } else if cursor.eat("align") {
                parameter.align = checked_alignment(cursor.number()?)?;
            } else if cursor.eat("readonly") || cursor.eat("readnone") {
                parameter.is_read_only = true;
            } else if cursor.peek().starts_with('%') {
                parameter.name = cursor.name('%')?;
            } else {
                cursor.skip_attribute()?;
            }
        }
        Ok(parameter)
    }

    fn definition(&self, heading: &'a str, mut body: &'a str) -> Read<Function<'a>> {
        let located = |error: Error, statement| {
            let place = self.lines.place(statement).or(self.lines.place(heading));
            error.at(place.map(|place| (self.lines.files[place.file].as_str(), place.line)))
        };
        let mut function = self.heading(heading).map_err(|error| located(error, heading))?;
        // The first block has no label, and takes the number after those of the parameters.
        let numbered = function.parameters.iter().filter(|one| one.name.parse::<u32>().is_ok());
        let mut block = Block { label: numbered.count().to_string(), instructions: Vec::new() };
        while let Some(statement) = take_statement(&mut body) {
            if !statement.starts_with(' ') {
                if !statement.is_empty() {
                    block.label = Cursor::new(statement).peek().into();
                }
                continue;
            }
            if Cursor::new(statement).peek().starts_with("#dbg_") {
                function.debug_records.push(Text(statement));
                continue;
            }
            let mut instruction = instructions::read(statement, self.values)
                .map_err(|error| located(error, statement))?;
            instruction.place = self.lines.place(statement);
            let is_last = instruction.op.ends_a_block();
            block.instructions.push(instruction);
            if is_last {
                function.blocks.push(block);
                block = Block { label: String::new(), instructions: Vec::new() };
            }
        }
        if function.blocks.is_empty() || !block.instructions.is_empty() {
            return Err(Error::damaged("a block has no end"));
        }
        Ok(function)
    }
}

/// A line, or all the lines of a `switch`.
fn take_statement<'a>(rest: &mut &'a str) -> Option<&'a str> {
    let start = *rest;
    let mut line = take_line(rest)?;
    if line.starts_with("  switch ") {
        while !line.starts_with("  ]") && !rest.is_empty() {
            line = take_line(rest)?;
        }
    }
    Some(start[..start.len() - rest.len()].trim_end())
}
