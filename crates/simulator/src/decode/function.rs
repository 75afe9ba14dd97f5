//! One function's body: scopes, labels and source lines.

use std::collections::HashMap;

use super::{ModuleDecoder, Symbol, ZERO, dataflow, mnemonics, order, too_large};
use crate::alu::{Arithmetic, Compute, Opcode, Role};
use crate::program::{Function, Input, Instruction, Op, Pc, Register, Scope as DebugScope};
use crate::ptx::{self, Operand, Statement, Variable, Written};
use crate::source::Place;
use crate::{Error, card, names};

/// Rows in one frame. At 256 bytes a row, this bounds what a damaged module can allocate.
const MAX_REGISTERS: u32 = 1 << 17;

pub enum Refusal {
    Invalid(String),
    NotSimulated,
}

pub type Decoded<T = ()> = Result<T, Refusal>;

pub fn invalid<T>(reason: impl Into<String>) -> Decoded<T> {
    Err(Refusal::Invalid(reason.into()))
}

#[derive(Default)]
pub struct Scope<'a> {
    pub symbols: HashMap<&'a str, Symbol>,
    /// `%r<9>`: its registers get their rows when they are first used.
    pub families: HashMap<&'a str, u64>,
    pub labels: HashMap<&'a str, Pc>,
    pub target_lists: HashMap<&'a str, &'a [&'a str]>,
}

pub struct FunctionDecoder<'m, 'a> {
    pub module: &'m mut ModuleDecoder<'a>,
    pub function: Function,
    pub scopes: Vec<Scope<'a>>,
    /// Branches hold label numbers until the whole body is read.
    pub code: Vec<Instruction>,
    pub guard: Option<(Register, bool)>,
    pub carry: Option<Register>,
    /// That of the instruction being decoded.
    pub role: Role,
    /// The block of local memory in which the compiler keeps all of the function's arrays.
    pub depot: std::ops::Range<usize>,
    pub place: Place,
    pub debug_scope: DebugScope,
    label_positions: Vec<usize>,
}

pub fn decode<'a>(
    module: &mut ModuleDecoder<'a>,
    syntax: &'a ptx::Function<'a>,
    body: &'a [Written<'a>],
) -> Result<Function, Error> {
    let mut decoder = FunctionDecoder {
        module,
        function: Function {
            name: syntax.name.into(),
            is_kernel: syntax.is_kernel,
            ..Default::default()
        },
        scopes: Vec::new(),
        code: Vec::new(),
        guard: None,
        carry: None,
        role: Role::Moves,
        depot: 0..0,
        place: Place { ptx_line: syntax.line, ..Default::default() },
        debug_scope: DebugScope::NoVariables,
        label_positions: Vec::new(),
    };
    decoder.open_scope(body);
    decoder.declare_parameters(syntax, body)?;
    for (position, Written { statement, .. }) in body.iter().enumerate() {
        match statement {
            Statement::Nothing => {}
            Statement::Open => decoder.open_scope(&body[position + 1..]),
            Statement::Close => {
                decoder.scopes.pop();
            }
            Statement::Declare(variable) => {
                decoder.declare(variable)?;
            }
            Statement::Label(name) => {
                let number = decoder.scope().labels[name];
                decoder.label_positions[number as usize] = decoder.code.len();
            }
            Statement::BranchTargets(name, labels) => {
                decoder.scope().target_lists.insert(name, labels);
            }
            Statement::Location(own, caller) => decoder.locate([Some(*own), *caller]),
            Statement::Instruction(instruction) => decoder.instruction(instruction)?,
        }
    }
    decoder.finish()
}

impl<'a> FunctionDecoder<'_, 'a> {
    pub fn emit(&mut self, op: Op) {
        let (guard, place, arithmetic) = (self.guard, self.place, Arithmetic::None);
        self.code.push(Instruction {
            op,
            guard,
            place,
            rank: 0,
            arithmetic,
            scope: self.debug_scope,
        });
    }

    pub fn compute(&mut self, to: Register, inputs: &[Input], compute: Compute) {
        let from = std::array::from_fn(|i| inputs.get(i).copied().unwrap_or(ZERO));
        self.emit(Op::Compute { to, from, compute, role: self.role });
    }

    pub fn compute_new(&mut self, inputs: &[Input], compute: Compute) -> Input {
        let to = self.new_registers(1);
        self.compute(to, inputs, compute);
        Input::Register(to)
    }

    pub fn new_registers(&mut self, count: usize) -> Register {
        self.function.registers += count as u32;
        self.function.registers - count as u32
    }

    fn scope(&mut self) -> &mut Scope<'a> {
        self.scopes.last_mut().expect("the parser balances braces")
    }

    /// Numbers the scope's labels ahead of its code, since a branch may jump forward.
    fn open_scope(&mut self, rest: &[Written<'a>]) {
        let mut scope = Scope::default();
        let mut depth = 0;
        for Written { statement, .. } in rest {
            match statement {
                Statement::Open => depth += 1,
                Statement::Close if depth == 0 => break,
                Statement::Close => depth -= 1,
                Statement::Label(name) if depth == 0 => {
                    scope.labels.insert(name, self.label_positions.len() as Pc);
                    self.label_positions.push(0);
                }
                _ => {}
            }
        }
        self.scopes.push(scope);
    }

    fn declare_parameters(
        &mut self,
        syntax: &ptx::Function<'a>,
        body: &[Written],
    ) -> Result<(), Error> {
        for (index, variable) in syntax.parameters.iter().enumerate() {
            if syntax.is_kernel && variable.bytes <= card::PARAMETER_BYTES {
                let symbol = Symbol::Argument { index, bytes: variable.bytes };
                self.scope().symbols.insert(variable.name, symbol);
                continue;
            }
            let rows = self.declare(variable)?;
            self.function.parameters.extend(rows.clone());
            if body.iter().any(|one| takes_address(&one.statement, variable.name)) {
                let offset = self.new_local(variable.bytes.next_multiple_of(8), 16)?;
                self.copy_to_local(rows.clone(), offset);
                let symbol = Symbol::Parameter {
                    first: rows.start,
                    bytes: variable.bytes,
                    local: Some(offset),
                };
                self.scope().symbols.insert(variable.name, symbol);
            }
        }
        for variable in &syntax.results {
            let rows = self.declare(variable)?;
            self.function.results.extend(rows);
        }
        Ok(())
    }

    /// Returns the rows that the variable occupies.
    fn declare(&mut self, variable: &Variable<'a>) -> Result<std::ops::Range<Register>, Error> {
        let first = self.function.registers;
        let symbol = match (variable.space, variable.family) {
            ("reg", Some(count)) => {
                self.scope().families.insert(variable.name, count);
                return Ok(first..first);
            }
            ("reg", None) => Symbol::Register(self.new_registers(1)),
            ("param", _) if variable.bytes > card::PARAMETER_BYTES => {
                return Err(Error::ptx(variable.line, format!("`{}` is too large", variable.name)));
            }
            ("param", _) => {
                self.new_registers(variable.bytes.div_ceil(8));
                Symbol::Parameter { first, bytes: variable.bytes, local: None }
            }
            ("local", _) => {
                let start = self.new_local(variable.bytes, variable.align)?;
                if variable.name.starts_with("__local_depot") {
                    self.depot = start..start + variable.bytes;
                }
                Symbol::Local(start)
            }
            _ => self.module.declare_variable(variable)?,
        };
        self.scope().symbols.insert(variable.name, symbol);
        self.check_frame_size()?;
        Ok(first..self.function.registers)
    }

    fn new_local(&mut self, bytes: usize, align: usize) -> Result<usize, Error> {
        let offset = self.function.local_bytes.next_multiple_of(align);
        self.function.local_bytes = offset + bytes;
        if self.function.local_bytes > card::LOCAL_PER_THREAD {
            let name = names::short_name(&self.function.name);
            return Err(too_large::local(&name, self.function.local_bytes));
        }
        Ok(offset)
    }

    fn check_frame_size(&self) -> Result<(), Error> {
        if self.function.registers > MAX_REGISTERS {
            return Err(Error::NotSimulated(format!(
                "a function with more than {MAX_REGISTERS} registers"
            )));
        }
        Ok(())
    }

    /// Takes the innermost line that is the reader's, not NVIDIA's.
    fn locate(&mut self, candidates: [Option<[u32; 2]>; 2]) {
        let sources = &self.module.program.sources;
        let is_readers = |&[file, line]: &[u32; 2]| line != 0 && !sources.is_library(file);
        self.place.is_library = candidates[0].is_some_and(|[file, _]| sources.is_library(file));
        if let Some([file, line]) = candidates.into_iter().flatten().find(is_readers) {
            self.place = Place { file, line, ..self.place };
        }
    }

    fn instruction(&mut self, instruction: &ptx::Instruction<'a>) -> Result<(), Error> {
        self.place.ptx_line = instruction.line;
        self.role = Role::Moves;
        let start = self.code.len();
        let mut opcode = Opcode::new(instruction.opcode);
        match self.lower(&mut opcode, instruction) {
            Ok(()) if opcode.is_spent() => {
                if let Some(last) = self.code[start..].last_mut() {
                    last.arithmetic = Arithmetic::of(opcode.name, self.role);
                }
            }
            Err(Refusal::Invalid(reason)) if opcode.is_spent() => {
                return Err(Error::ptx(
                    instruction.line,
                    format!("`{}`: {reason}", instruction.opcode),
                ));
            }
            _ if !mnemonics::exists(opcode.name) => {
                return Err(Error::ptx(
                    instruction.line,
                    format!("`{}` is no instruction", instruction.opcode),
                ));
            }
            _ => {
                self.code.truncate(start);
                let special = instruction.operands.iter().find_map(|operand| match operand {
                    Operand::Name(name, _) if mnemonics::is_special_register(name) => {
                        Some(format!(" {name}"))
                    }
                    _ => None,
                });
                self.emit(Op::NotSimulated(format!(
                    "{}{}",
                    instruction.opcode,
                    special.unwrap_or_default()
                )));
            }
        }
        self.check_frame_size()
    }

    fn lower(&mut self, opcode: &mut Opcode, instruction: &ptx::Instruction<'a>) -> Decoded {
        self.guard = match instruction.guard {
            Some(Operand::Not(name)) => Some((self.register(name)?, false)),
            Some(Operand::Name(name, _)) => Some((self.register(name)?, true)),
            _ => None,
        };
        let operands = &instruction.operands;
        let name = opcode.name;
        match name {
            "ld" | "ldu" | "st" | "atom" | "red" => self.memory_access(opcode, operands),
            "cp" if opcode.take("async") => self.async_copy(opcode, operands),
            "cvta" | "isspacep" => self.address_space(opcode, operands),
            "membar" | "fence" => self.fence(opcode),
            "bra" | "brx" | "call" | "ret" | "exit" | "trap" => self.jump(opcode, operands),
            "bar" | "barrier" if !opcode.take("warp") => self.barrier(opcode, operands),
            "bar" | "shfl" | "vote" | "match" | "redux" => self.collective(opcode, operands),
            "check" => self.check(opcode, operands),
            "debug" => self.debug(opcode, operands),
            "nanosleep" => {
                opcode.last_type().ok_or(Refusal::NotSimulated)?;
                Ok(())
            }
            _ => self.arithmetic(opcode, operands),
        }
    }

    fn finish(mut self) -> Result<Function, Error> {
        self.guard = None;
        self.emit(Op::Return);
        let entry = self.module.program.code.len() as Pc;
        for target in
            self.code.iter_mut().flat_map(|instruction| order::targets(&mut instruction.op))
        {
            *target = self.label_positions[*target as usize] as Pc;
        }
        order::rank(&mut self.code);
        dataflow::trace_lineage(&self.code, &mut self.function);
        self.function.polling = dataflow::polling(&self.code, &self.function);
        self.function.has_fence = self.code.iter().any(|one| matches!(one.op, Op::Fence { .. }));
        for target in
            self.code.iter_mut().flat_map(|instruction| order::targets(&mut instruction.op))
        {
            *target += entry;
        }
        dataflow::annotate(&mut self.code, &self.function);
        self.module.program.code.append(&mut self.code);
        for (_, first_use) in &mut self.function.dynamic_names {
            *first_use = (*first_use + entry).min(self.module.program.code.len() as Pc - 1);
        }
        // Each local array ends where the next begins.
        let starts: Vec<usize> =
            self.function.local_arrays.iter().map(|array| array.start).collect();
        for array in &mut self.function.local_arrays {
            let later = starts.iter().filter(|start| **start > array.start);
            array.end = later.fold(array.end, |end, start| end.min(*start));
        }
        let end = self.module.program.code.len() as Pc;
        Ok(Function { entry: Some(entry), end, ..self.function })
    }
}

fn takes_address(statement: &Statement, parameter: &str) -> bool {
    let Statement::Instruction(instruction) = statement else { return false };
    instruction.opcode.starts_with("mov")
        && matches!(instruction.operands[..], [_, Operand::Name(name, _)] if name == parameter)
}
