//! Branches, calls, barriers and the instructions at which a warp's lanes meet.

use super::function::{Decoded, FunctionDecoder, Refusal, invalid};
use super::{Symbol, ZERO};
use crate::alu::Opcode;
use crate::memory::address;
use crate::program::{
    Barrier, Call, Check, Collective, CollectiveKind, Op, Pc, Reduction, Register, Rule, Shuffle,
    Vote,
};
use crate::ptx::Operand;
use crate::types::Type;

impl<'a> FunctionDecoder<'_, 'a> {
    pub fn jump(&mut self, opcode: &mut Opcode, operands: &[Operand<'a>]) -> Decoded {
        opcode.take("uni");
        let op = match (opcode.name, operands) {
            ("bra", [Operand::Name(label, 0)]) => Op::Branch(self.label(label)?),
            ("brx", [index, Operand::Name(list, 0)]) if opcode.take("idx") => {
                let Some(labels) =
                    self.scopes.iter().rev().find_map(|scope| scope.target_lists.get(list))
                else {
                    return invalid(format!("`{list}` is not a list of labels"));
                };
                let targets =
                    labels.iter().map(|label| self.label(label)).collect::<Decoded<_>>()?;
                Op::Switch(self.input(index, Type::U32)?, targets)
            }
            ("call", _) => Op::Call(Box::new(self.call(operands)?)),
            ("ret", []) => Op::Return,
            ("exit", []) => Op::Exit,
            ("trap", []) => Op::Trap,
            _ => return invalid("bad operands"),
        };
        self.emit(op);
        Ok(())
    }

    pub fn check(&mut self, opcode: &mut Opcode, operands: &[Operand<'a>]) -> Decoded {
        const RULES: [(&str, Rule); 7] = [
            ("add", Rule::Add),
            ("sub", Rule::Subtract),
            ("mul", Rule::Multiply),
            ("shift", Rule::Shift),
            ("index", Rule::Index),
            ("address", Rule::Address),
            ("return", Rule::Return),
        ];
        let rule = opcode.choose(&RULES).ok_or(Refusal::NotSimulated)?;
        let ty = opcode.last_type().unwrap_or(Type::U32);
        let operands = match operands {
            [] => None,
            [a, b] => Some([self.input(a, ty)?, self.input(b, ty)?]),
            _ => return invalid("bad operands"),
        };
        self.emit(Op::Check(Check { rule, ty, operands }));
        Ok(())
    }

    fn label(&self, name: &str) -> Decoded<Pc> {
        let found = self.scopes.iter().rev().find_map(|scope| scope.labels.get(name));
        found.map_or_else(|| invalid(format!("there is no label `{name}`")), |&label| Ok(label))
    }

    fn call(&mut self, operands: &[Operand<'a>]) -> Decoded<Call> {
        let (results, rest) = match operands {
            [Operand::List(results), rest @ ..] => (self.rows(results)?, rest),
            rest => (Vec::new(), rest),
        };
        let (callee, arguments) = match rest {
            [callee, Operand::List(arguments), ..] => (callee, self.rows(arguments)?),
            [callee, ..] => (callee, Vec::new()),
            [] => return invalid("it names no function"),
        };
        let callee = if let Operand::Name(name, 0) = callee
            && let Some(Symbol::Function(index)) = self.symbol(name)
        {
            self.function.uses_functions.push(index);
            self.bits(address::of_function(index))
        } else {
            self.function.calls_through_pointer = true;
            self.input(callee, Type::U64)?
        };
        Ok(Call { callee, arguments, results })
    }

    fn rows(&mut self, parameters: &[Operand<'a>]) -> Decoded<Vec<Register>> {
        let mut rows = Vec::new();
        for parameter in parameters {
            let Operand::Name(name, 0) = parameter else { return Err(Refusal::NotSimulated) };
            match self.symbol(name) {
                Some(Symbol::Parameter { first, bytes, .. }) => {
                    rows.extend(first..first + bytes.div_ceil(8) as u32)
                }
                _ => rows.push(self.register(name)?),
            }
        }
        Ok(rows)
    }

    /// Barriers for part of a block (a thread count, `bar.arrive`) are not simulated.
    pub fn barrier(&mut self, opcode: &mut Opcode, operands: &[Operand<'a>]) -> Decoded {
        opcode.take("cta");
        let aligned = opcode.take("aligned") || opcode.name == "bar";
        let (number, reduce) = match (opcode.one_of(&["sync", "red"]), operands) {
            (Some("sync"), [number]) => (number, None),
            (Some("red"), [to, number, predicate]) => {
                opcode.last_type();
                let votes = [("and", Vote::All), ("or", Vote::Any), ("popc", Vote::Count)];
                let vote = opcode.choose(&votes).ok_or(Refusal::NotSimulated)?;
                (number, Some((vote, self.output(to)?, self.input(predicate, Type::PREDICATE)?)))
            }
            _ => return Err(Refusal::NotSimulated),
        };
        let number = self.input(number, Type::U32)?;
        self.emit(Op::Barrier(Barrier { meets_by_number: (!aligned).then_some(number), reduce }));
        Ok(())
    }

    pub fn collective(&mut self, opcode: &mut Opcode, operands: &[Operand<'a>]) -> Decoded {
        const SHUFFLES: [(&str, Shuffle); 4] = [
            ("up", Shuffle::Up),
            ("down", Shuffle::Down),
            ("bfly", Shuffle::Butterfly),
            ("idx", Shuffle::Index),
        ];
        const REDUCTIONS: [(&str, Reduction); 6] = [
            ("add", Reduction::Add),
            ("min", Reduction::Min),
            ("max", Reduction::Max),
            ("and", Reduction::And),
            ("or", Reduction::Or),
            ("xor", Reduction::Xor),
        ];
        const VOTES: [(&str, Vote); 4] = [
            ("all", Vote::All),
            ("any", Vote::Any),
            ("uni", Vote::Uniform),
            ("ballot", Vote::Ballot),
        ];
        if !opcode.take("sync") {
            return Err(Refusal::NotSimulated);
        }
        let ty = opcode.last_type().unwrap_or(Type::U32);
        let (kind, operand_count) = match opcode.name {
            "shfl" => (opcode.choose(&SHUFFLES).map(CollectiveKind::Shuffle), 5),
            "vote" => (opcode.choose(&VOTES).map(CollectiveKind::Vote), 3),
            "redux" => (opcode.choose(&REDUCTIONS).map(|how| CollectiveKind::Reduce(how, ty)), 3),
            "match" => (
                opcode.choose(&[
                    ("any", CollectiveKind::MatchAny(ty)),
                    ("all", CollectiveKind::MatchAll(ty)),
                ]),
                3,
            ),
            _ => (Some(CollectiveKind::Sync), 1),
        };
        let kind = kind.ok_or(Refusal::NotSimulated)?;
        let (to, inputs, members) = match operands {
            _ if operands.len() != operand_count => {
                return invalid(format!("it takes {operand_count} operands"));
            }
            [to, inputs @ .., members] => {
                (self.output_pair(to)?, self.inputs(inputs, ty)?, members)
            }
            _ => ([self.new_registers(1); 2], Vec::new(), &operands[0]),
        };
        let members = self.input(members, Type::U32)?;
        let from = std::array::from_fn(|i| inputs.get(i).copied().unwrap_or(ZERO));
        self.emit(Op::Collective(Collective { kind, members, from, to }));
        Ok(())
    }
}
