//! One instruction.

use super::cursor::{Cursor, Read};
use super::model::{Access, Callee, Instruction, Op, Operand, Text, Value};
use super::types::{Type, starts_a_type};
use super::values::{Values, starts_a_value};
use crate::error::Error;

const BINARY: &str =
    "add sub mul udiv sdiv urem srem shl lshr ashr and or xor fadd fsub fmul fdiv frem";
const CASTS: &str = "trunc zext sext fptrunc fpext fptoui fptosi uitofp sitofp ptrtoint ptrtoaddr \
    inttoptr bitcast addrspacecast";
/// LLVM has these too, but nothing in a kernel should lead to one.
const UNAVAILABLE: &str = "invoke callbr indirectbr resume landingpad va_arg fence extractelement \
    insertelement shufflevector";
const MAX_ALIGN: u64 = 1 << 32;

pub fn read<'a>(statement: &'a str, values: Values<'_, 'a>) -> Read<Instruction<'a>> {
    let mut cursor = Cursor::new(statement);
    let mut result = None;
    if cursor.peek().starts_with('%') {
        result = Some(cursor.name('%')?);
        cursor.expect("=")?;
    }
    let mut name = cursor.take()?;
    if ["tail", "musttail", "notail"].contains(&name) {
        name = cursor.take()?;
    }
    let (ty, op) = Reader { cursor, values }.operation(name)?;
    Ok(Instruction { result, ty, op, text: Text(statement), place: None })
}

/// The number after the next `align`.
pub fn alignment(cursor: &Cursor) -> Read<u64> {
    let Some(number) = cursor.after("align") else { return Ok(1) };
    checked_alignment(number.parse().unwrap_or(0))
}

pub fn checked_alignment(align: u64) -> Read<u64> {
    if !align.is_power_of_two() || align > MAX_ALIGN {
        return Err(Error::damaged(format!("{align} is no alignment")));
    }
    Ok(align)
}

fn is_one_of(names: &str, name: &str) -> bool {
    names.split(' ').any(|known| known == name)
}

struct Reader<'t, 'a> {
    cursor: Cursor<'a>,
    values: Values<'t, 'a>,
}

impl<'a> Reader<'_, 'a> {
    fn operation(&mut self, name: &'a str) -> Read<(Type, Op<'a>)> {
        match name {
            "call" => return self.call(),
            "br" => return Ok((Type::VOID, self.branch()?)),
            "unreachable" => return Ok((Type::VOID, Op::Unreachable)),
            _ if is_one_of(UNAVAILABLE, name) => {
                return Err(Error::not_available(format!("code that needs LLVM's `{name}`")));
            }
            _ => {}
        }
        let flags = self.flags()?;
        match name {
            "load" | "store" | "atomicrmw" | "cmpxchg" | "alloca" => self.memory(name, &flags),
            "getelementptr" => Ok((Type::integer(64), self.values.address(&mut self.cursor)?)),
            "phi" => self.phi(),
            "switch" => Ok((Type::VOID, self.switch()?)),
            "ret" if self.cursor.eat("void") => Ok((Type::VOID, Op::Return(None))),
            "ret" => Ok((Type::VOID, Op::Return(Some(self.operand()?)))),
            _ => self.computation(name, &flags),
        }
    }

    fn computation(&mut self, name: &'a str, flags: &[&'a str]) -> Read<(Type, Op<'a>)> {
        let first = self.operand()?;
        let ty = first.ty.clone();
        Ok(match name {
            "fneg" | "freeze" => (ty, Op::Unary(name, first)),
            "icmp" | "fcmp" => {
                let test = flags.last().copied().unwrap_or_default();
                (Type::integer(1), Op::Compare(test, first, self.another(&ty)?))
            }
            "select" => {
                let (yes, no) = (self.next_operand()?, self.next_operand()?);
                (yes.ty.clone(), Op::Select([first, yes, no]))
            }
            "extractvalue" => {
                let path = self.path()?;
                let mut member = &ty;
                for &index in &path {
                    member = member.member(index)?.1;
                }
                (member.clone(), Op::Extract(first, path))
            }
            "insertvalue" => (ty, Op::Insert(first, self.next_operand()?, self.path()?)),
            _ if is_one_of(CASTS, name) => {
                self.cursor.expect("to")?;
                // LLVM takes it that no `int` overflows. If one does, it must stay negative.
                let name = if name == "zext" && flags.contains(&"nneg") { "sext" } else { name };
                (self.ty()?, Op::Unary(name, first))
            }
            _ if is_one_of(BINARY, name) => {
                let right = self.another(&ty)?;
                let is_exact = flags.contains(&"nsw") || flags.contains(&"disjoint");
                (ty, Op::Binary { name, left: first, right, is_exact })
            }
            _ => return Err(Error::damaged(format!("`{name:.40}` is no instruction"))),
        })
    }

    fn memory(&mut self, name: &str, flags: &[&'a str]) -> Read<(Type, Op<'a>)> {
        let align = alignment(&self.cursor)?;
        let is_volatile = flags.contains(&"volatile") || flags.contains(&"atomic");
        Ok(match name {
            "alloca" => {
                let ty = self.ty()?;
                if self.cursor.eat_comma_before_operand() {
                    return Err(Error::not_available("an array whose size is not a constant"));
                }
                (Type::integer(64), Op::Allocate(ty, align))
            }
            "load" => {
                let ty = self.ty()?;
                (ty, Op::Load(Access { pointer: self.next_operand()?, align, is_volatile }))
            }
            "store" => {
                let value = self.operand()?;
                let access = Access { pointer: self.next_operand()?, align, is_volatile };
                (Type::VOID, Op::Store(access, value))
            }
            "atomicrmw" => {
                let update = flags.last().copied().unwrap_or_default();
                let (pointer, value) = (self.operand()?, self.next_operand()?);
                (value.ty.clone(), Op::Atomic(update, pointer, vec![value]))
            }
            _ => {
                let pointer = self.operand()?;
                let values = vec![self.next_operand()?, self.next_operand()?];
                let ty = Type::structure(vec![values[0].ty.clone(), Type::integer(1)], false)?;
                (ty, Op::Atomic("cas", pointer, values))
            }
        })
    }

    fn phi(&mut self) -> Read<(Type, Op<'a>)> {
        let ty = self.ty()?;
        let mut sources = Vec::new();
        while sources.is_empty() || self.cursor.eat_comma_before_operand() {
            self.cursor.expect("[")?;
            let operand = self.values.of_type(&mut self.cursor, &ty)?;
            self.cursor.expect(",")?;
            sources.push((operand, self.cursor.name('%')?));
            self.cursor.expect("]")?;
        }
        Ok((ty, Op::Phi(sources)))
    }

    fn branch(&mut self) -> Read<Op<'a>> {
        if self.cursor.eat("label") {
            return Ok(Op::Jump(self.cursor.name('%')?));
        }
        Ok(Op::Branch(self.operand()?, self.next_label()?, self.next_label()?))
    }

    fn switch(&mut self) -> Read<Op<'a>> {
        let (tested, otherwise) = (self.operand()?, self.next_label()?);
        self.cursor.expect("[")?;
        let mut cases = Vec::new();
        while !self.cursor.eat("]") {
            cases.push((self.operand()?, self.next_label()?));
        }
        Ok(Op::Switch(tested, otherwise, cases))
    }

    fn call(&mut self) -> Read<(Type, Op<'a>)> {
        let result = self.ty()?;
        if self.cursor.peek() == "(" {
            return Err(Error::not_available("a function with `...` for its parameters"));
        }
        let callee = if self.cursor.eat("asm") {
            while !self.cursor.peek().starts_with('"') {
                self.cursor.take()?;
            }
            let text = self.cursor.string()?;
            self.cursor.expect(",")?;
            Callee::Assembly { text, constraints: self.cursor.string()? }
        } else {
            Callee::Function(self.values.of_type(&mut self.cursor, &Type::integer(64))?.value)
        };
        self.cursor.expect("(")?;
        let values = self.values;
        let arguments = self.cursor.list(")", |cursor| argument(cursor, values))?;
        let (arguments, aligns): (Vec<_>, _) = arguments.into_iter().unzip();
        // PTX's own conversions stop at the ends of the range, as these do.
        if let (Callee::Function(Value::Global(name, _)), [float]) = (&callee, &arguments[..])
            && let ["llvm", cast @ ("fptosi" | "fptoui"), "sat", ..] =
                Vec::from_iter(name.split('.'))[..]
        {
            return Ok((result, Op::Unary(cast, float.clone())));
        }
        Ok((result, Op::Call { callee, arguments, aligns }))
    }

    /// The words before the first type.
    fn flags(&mut self) -> Read<Vec<&'a str>> {
        let mut flags = Vec::new();
        while !starts_a_type(self.cursor.peek()) {
            flags.push(self.cursor.take()?);
        }
        Ok(flags)
    }

    fn path(&mut self) -> Read<Vec<u64>> {
        let mut path = Vec::new();
        while self.cursor.eat_comma_before_operand() {
            path.push(self.cursor.number()?);
        }
        Ok(path)
    }

    fn ty(&mut self) -> Read<Type> {
        self.values.types.read(&mut self.cursor)
    }

    fn operand(&mut self) -> Read<Operand<'a>> {
        self.values.operand(&mut self.cursor)
    }

    fn next_operand(&mut self) -> Read<Operand<'a>> {
        self.values.next_operand(&mut self.cursor)
    }

    /// An operand whose type is not written again.
    fn another(&mut self, ty: &Type) -> Read<Operand<'a>> {
        self.cursor.expect(",")?;
        self.values.of_type(&mut self.cursor, ty)
    }

    fn next_label(&mut self) -> Read<&'a str> {
        self.cursor.expect(",")?;
        self.cursor.expect("label")?;
        self.cursor.name('%')
    }
}

/// With its alignment.
fn argument<'a>(cursor: &mut Cursor<'a>, values: Values<'_, 'a>) -> Read<(Operand<'a>, u64)> {
    let ty = values.types.read(cursor)?;
    let mut align = 1;
    while !starts_a_value(cursor.peek()) {
        if cursor.eat("align") {
            align = checked_alignment(cursor.number()?)?;
        } else {
            cursor.skip_attribute()?;
        }
    }
    Ok((values.of_type(cursor, &ty)?, align))
}
