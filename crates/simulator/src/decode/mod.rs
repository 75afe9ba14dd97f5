//! Generic statements to a [`Program`]: names resolved, opcodes turned into operations.

mod arithmetic;
mod async_copy;
mod control;
mod dataflow;
mod debugging;
mod function;
mod kernel;
mod memory;
mod mnemonics;
mod operands;
mod order;
mod too_large;

use std::collections::HashMap;

use crate::memory::address;
use crate::names;
use crate::program::{Constant, Function, Global, Initial, Input, Program, Shared};
use crate::ptx::{self, Operand, Variable};
use crate::source::Sources;
use crate::types::Type;
use crate::{Error, card};

pub fn decode(text: &str) -> Result<Program, Error> {
    let unit = ptx::parse(text)?;
    let mut module = ModuleDecoder::default();
    module.program.sources = Sources::new(text, &unit.files);
    module.program.shared.push(Shared {
        name: String::new(),
        symbol: String::new(),
        bytes: 0,
        is_piece: false,
    });
    module.constant(Constant::Bits(0));

    let indices: Vec<usize> =
        unit.functions.iter().map(|f| module.declare_function(f.name)).collect();
    for variable in &unit.variables {
        let symbol = module.declare_variable(variable)?;
        module.symbols.insert(variable.name, symbol);
    }
    for (function, &index) in unit.functions.iter().zip(&indices) {
        if let Some(body) = &function.body {
            if module.program.functions[index].entry.is_some() {
                return Err(Error::ptx(
                    function.line,
                    format!("`{}` is defined twice", function.name),
                ));
            }
            module.program.functions[index] = function::decode(&mut module, function, body)?;
        }
    }
    for (function, &index) in unit.functions.iter().zip(&indices) {
        if function.is_kernel && function.body.is_some() {
            let kernel = kernel::describe(&module.program, function, index)?;
            module.program.kernels.push(kernel);
        }
    }
    Ok(module.program)
}

/// Constant 0 is always zero.
const ZERO: Input = Input::Constant(0);

/// What a name stands for.
#[derive(Clone, Copy)]
enum Symbol {
    Register(u32),
    /// A function's parameter, or a call's: rows of the frame, and a copy in local memory if its
    /// address is taken.
    Parameter {
        first: u32,
        bytes: usize,
        local: Option<usize>,
    },
    Argument {
        index: usize,
        bytes: usize,
    },
    Local(usize),
    Shared(usize),
    Global(usize),
    Function(usize),
}

#[derive(Default)]
struct ModuleDecoder<'a> {
    program: Program,
    symbols: HashMap<&'a str, Symbol>,
    constants: HashMap<Constant, u32>,
}

impl<'a> ModuleDecoder<'a> {
    fn constant(&mut self, constant: Constant) -> Input {
        Input::Constant(*self.constants.entry(constant).or_insert_with(|| {
            self.program.constants.push(constant);
            self.program.constants.len() as u32 - 1
        }))
    }

    fn declare_function(&mut self, name: &'a str) -> usize {
        if let Some(Symbol::Function(index)) = self.symbols.get(name) {
            return *index;
        }
        let index = self.program.functions.len();
        self.program.functions.push(Function { name: name.into(), ..Default::default() });
        self.symbols.insert(name, Symbol::Function(index));
        index
    }

    fn declare_variable(&mut self, variable: &Variable) -> Result<Symbol, Error> {
        let Program { shared, globals, .. } = &mut self.program;
        match variable.space {
            "shared" if variable.is_extern => {
                shared[0].name = names::short_name(variable.name);
                shared[0].symbol = variable.name.into();
                Ok(Symbol::Shared(0))
            }
            "shared" if shared.len() == address::SHARED_ARRAYS => Err(Error::NotSimulated(
                format!("more than {} shared variables in one module", shared.len() - 1),
            )),
            "shared" => {
                let name = names::short_name(variable.name);
                let is_piece = names::is_piece(variable.name);
                shared.push(Shared {
                    name,
                    symbol: variable.name.into(),
                    bytes: variable.bytes,
                    is_piece,
                });
                Ok(Symbol::Shared(shared.len() - 1))
            }
            "const" if variable.bytes > card::CONSTANT_MEMORY => {
                let name = names::short_name(variable.name);
                Err(too_large::constant(&name, variable.bytes))
            }
            "global" | "const" | "tex" => {
                let index = globals.len();
                let initial = self.initial_values(variable, index)?;
                let (name, is_constant) = (variable.name.into(), variable.space == "const");
                let needs_filling = is_constant
                    && initial.is_empty()
                    && self.program.sources.lacks_a_value(variable.name);
                let bytes = variable.bytes;
                self.program.globals.push(Global {
                    name,
                    is_constant,
                    needs_filling,
                    bytes,
                    initial,
                });
                Ok(Symbol::Global(index))
            }
            space => Err(Error::ptx(variable.line, format!("`.{space}` is not allowed here"))),
        }
    }

    fn initial_values(
        &mut self,
        variable: &Variable,
        own_index: usize,
    ) -> Result<Vec<Initial>, Error> {
        let invalid =
            || Error::ptx(variable.line, format!("`{}` has a bad initial value", variable.name));
        let bytes = variable.element_bytes;
        if variable.initial.len() * bytes > variable.bytes
            || bytes > 8 && !variable.initial.is_empty()
        {
            return Err(invalid());
        }
        let ty = Type::parse(variable.type_name).unwrap_or(Type::U64);
        let values = variable.initial.iter().enumerate().map(|(position, operand)| {
            let (operand, shift) = match operand {
                Operand::Masked(mask, inner) => (&**inner, mask.trailing_zeros() % 64),
                plain => (plain, 0),
            };
            let value = match *operand {
                Operand::Name(name, offset) if name == variable.name => {
                    Constant::Global(own_index, offset)
                }
                Operand::Name(name, offset) => match self.symbols.get(name) {
                    Some(&Symbol::Global(index)) => Constant::Global(index, offset),
                    Some(&Symbol::Function(index)) => {
                        self.program.pointed_to.push(index);
                        Constant::Bits(address::of_function(index))
                    }
                    _ => return Err(invalid()),
                },
                _ => Constant::Bits(operands::literal(operand, ty).ok_or_else(invalid)?),
            };
            Ok(Initial { offset: position * bytes, bytes, shift, value })
        });
        values.collect()
    }
}
