//! Recursive descent over the tokens. Every loop consumes a token or fails, so none can hang.

use std::ops::Range;

use super::lex::{self, Token};
use super::{Function, Instruction, Operand, Statement, Unit, Variable, Written};
use crate::{Error, MAX_BYTES};

const SPACES: [&str; 9] =
    [".reg", ".param", ".local", ".shared", ".global", ".const", ".tex", ".texref", ".surfref"];
const MAX_NESTING: u32 = 16;

type Parsed<T> = Result<T, Error>;

pub fn parse(text: &str) -> Parsed<Unit<'_>> {
    if text.len() > MAX_BYTES {
        let (size, limit) = (text.len(), MAX_BYTES);
        return Err(Error::at(1, format!("it is {size} bytes long, and the limit is {limit}")));
    }
    Parser { text, tokens: lex::tokens(text)?, next: 0 }.unit()
}

struct Parser<'a> {
    text: &'a str,
    tokens: Vec<Token<'a>>,
    next: usize,
}

impl<'a> Parser<'a> {
    fn unit(&mut self) -> Parsed<Unit<'a>> {
        let mut unit = Unit::default();
        if self.peek() != ".version" {
            return Err(self.expected("`.version`, with which PTX begins"));
        }
        let mut is_extern = false;
        while !self.peek().is_empty() {
            let was_extern = std::mem::take(&mut is_extern);
            let first = self.next;
            match self.peek() {
                ".version" | ".target" => self.skip_line(),
                ".address_size" => {
                    self.next += 1;
                    self.expect("64")?;
                }
                ".file" => {
                    let start = self.next;
                    self.next += 1;
                    unit.files.push((self.small_integer()?, self.take()?.trim_matches('"')));
                    self.next = start;
                    self.skip_line();
                }
                ".section" => {
                    self.next += 1;
                    let name = self.take()?;
                    self.expect("{")?;
                    let first = self.next;
                    self.skip_past("}")?;
                    unit.sections
                        .push((name, self.text[self.span_from(first)].trim_end_matches('}')));
                }
                ".pragma" | ".alias" => self.skip_past(";")?,
                ".visible" | ".weak" | ".common" | ".extern" => {
                    is_extern = self.take()? == ".extern"
                }
                ".entry" | ".func" => unit.functions.push(self.function()?),
                word if SPACES.contains(&word) => {
                    let declared = self.declarations()?.into_iter();
                    unit.variables
                        .extend(declared.map(|v| Variable { is_extern: was_extern, ..v }));
                }
                _ => return Err(self.expected("a directive")),
            }
            unit.items.push(self.span_from(first));
        }
        Ok(unit)
    }

    fn function(&mut self) -> Parsed<Function<'a>> {
        let line = self.line();
        let is_kernel = self.take()? == ".entry";
        let results = self.parameters()?;
        let name = self.word()?;
        let parameters = self.parameters()?;
        let mut function =
            Function { name, is_kernel, parameters, results, line, ..Default::default() };
        loop {
            match self.take()? {
                ";" => return Ok(function),
                "{" => {
                    let brace = self.next - 1;
                    let body = Some(self.body()?);
                    return Ok(Function { body, body_span: self.span_from(brace), ..function });
                }
                ".pragma" => self.skip_past(";")?,
                ".maxntid" | ".reqntid" => {
                    let sizes = self.separated(Self::small_integer)?;
                    function.max_threads = Some(sizes.into_iter().fold(1, u32::saturating_mul));
                }
                ".minnctapersm" | ".maxnreg" | ".maxclusterrank" | ".reqnctapercluster" => {
                    self.separated(Self::integer)?;
                }
                ".noreturn" | ".explicitcluster" => {}
                _ => {
                    self.next -= 1;
                    return Err(self.expected("a function's body"));
                }
            }
        }
    }

    fn parameters(&mut self) -> Parsed<Vec<Variable<'a>>> {
        if !self.eat("(") || self.eat(")") {
            return Ok(Vec::new());
        }
        let parameters = self.separated(|parser| {
            let head = parser.qualifiers()?;
            parser.declarator(head)
        })?;
        self.expect(")")?;
        Ok(parameters)
    }

    fn body(&mut self) -> Parsed<Vec<Written<'a>>> {
        let mut body = Vec::new();
        let mut depth = 0;
        while depth > 0 || !self.eat("}") {
            let first = self.next;
            let mut further = Vec::new();
            let statement = match self.peek() {
                "{" if depth == MAX_NESTING => return Err(self.expected("fewer nested blocks")),
                "{" => {
                    (self.next, depth) = (self.next + 1, depth + 1);
                    Statement::Open
                }
                "}" => {
                    (self.next, depth) = (self.next + 1, depth - 1);
                    Statement::Close
                }
                ";" | ".pragma" => self.skip_past(";").map(|()| Statement::Nothing)?,
                ".loc" => self.location()?,
                word if SPACES.contains(&word) => {
                    further = self.declarations()?;
                    Statement::Declare(further.remove(0))
                }
                _ if self.tokens.get(self.next + 1).is_some_and(|token| token.text == ":") => {
                    self.label()?
                }
                _ => Statement::Instruction(self.instruction()?),
            };
            let span = self.span_from(first);
            let next = self.tokens.get(self.next).map_or(self.text.len(), |token| token.start);
            body.push(Written {
                statement,
                after: &self.text[span.end..next],
                text: &self.text[span],
            });
            let unwritten =
                |variable| Written { statement: Statement::Declare(variable), text: "", after: "" };
            body.extend(further.into_iter().map(unwritten));
        }
        Ok(body)
    }

    /// From the token at `first` to the last one taken.
    fn span_from(&self, first: usize) -> Range<usize> {
        let last = self.tokens[self.next - 1];
        self.tokens[first].start..last.start + last.text.len()
    }

    fn label(&mut self) -> Parsed<Statement<'a>> {
        let name = self.word()?;
        self.expect(":")?;
        if self.eat(".branchtargets") {
            return Ok(Statement::BranchTargets(name, self.separated(Self::word)?));
        }
        if self.eat(".callprototype") || self.eat(".calltargets") {
            self.skip_past(";")?;
        }
        Ok(Statement::Label(name))
    }

    fn location(&mut self) -> Parsed<Statement<'a>> {
        let line = self.line();
        self.next += 1;
        let place = [self.small_integer()?, self.small_integer()?];
        let mut caller = None;
        while !self.peek().is_empty() && self.line() == line {
            if self.take()? == "inlined_at" {
                caller = Some([self.small_integer()?, self.small_integer()?]);
            }
        }
        Ok(Statement::Location(place, caller))
    }

    fn instruction(&mut self) -> Parsed<Instruction<'a>> {
        let line = self.line();
        let guard = match (self.eat("@"), self.eat("!")) {
            (true, true) => Some(Operand::Not(self.word()?)),
            (true, false) => Some(Operand::Name(self.word()?, 0)),
            (false, true) => return Err(self.expected("an instruction")),
            (false, false) => None,
        };
        let opcode = self.word()?;
        let operands = self.operands_until(";", 0)?;
        Ok(Instruction { guard, opcode, operands, line })
    }

    fn operands_until(&mut self, end: &str, depth: u32) -> Parsed<Vec<Operand<'a>>> {
        if self.eat(end) {
            return Ok(Vec::new());
        }
        let operands = self.separated(|parser| parser.operand(depth + 1))?;
        self.expect(end)?;
        Ok(operands)
    }

    fn operand(&mut self, depth: u32) -> Parsed<Operand<'a>> {
        if depth > MAX_NESTING {
            return Err(self.expected("fewer nested brackets"));
        }
        let operand = if self.eat("[") {
            Operand::Address(self.operands_until("]", depth)?)
        } else if self.eat("{") {
            Operand::List(self.operands_until("}", depth)?)
        } else if self.eat("(") {
            Operand::List(self.operands_until(")", depth)?)
        } else if self.eat("!") {
            Operand::Not(self.word()?)
        } else if self.peek().starts_with(|c: char| c == '-' || c.is_ascii_digit()) {
            match self.number()? {
                Operand::Integer(mask) if self.eat("(") => {
                    Operand::Masked(mask, Box::new(self.closed_operand(depth)?))
                }
                number => number,
            }
        } else {
            let mut name = self.word()?;
            if name == "generic" && self.eat("(") {
                name = self.word()?;
                self.expect(")")?;
            }
            let has_offset = self.eat("+") || self.peek() == "-";
            Operand::Name(name, if has_offset { self.integer()? as i64 } else { 0 })
        };
        if self.eat("|") {
            return Ok(Operand::List(vec![operand, self.operand(depth + 1)?]));
        }
        Ok(operand)
    }

    fn closed_operand(&mut self, depth: u32) -> Parsed<Operand<'a>> {
        let operand = self.operand(depth + 1)?;
        self.expect(")")?;
        Ok(operand)
    }

    fn declarations(&mut self) -> Parsed<Vec<Variable<'a>>> {
        let head = self.qualifiers()?;
        let variables = self.separated(|parser| parser.declarator(head.clone()))?;
        self.expect(";")?;
        Ok(variables)
    }

    /// Everything before a variable's name: `.global .align 4 .b8`.
    fn qualifiers(&mut self) -> Parsed<Variable<'a>> {
        let mut variable = Variable { line: self.line(), align: 1, ..Default::default() };
        let mut vector = 1;
        while let Some(words) = self.peek().strip_prefix('.') {
            self.next += 1;
            for word in words.split('.') {
                match word {
                    _ if variable.space.is_empty() => variable.space = word,
                    "align" => variable.align = self.small_integer()?.clamp(1, 1024) as usize,
                    "attribute" => self.skip_past(")")?,
                    "v2" => vector = 2,
                    "v4" => vector = 4,
                    _ if variable.type_name.is_empty() => variable.type_name = word,
                    _ => {}
                }
            }
        }
        let bits = variable.type_name.trim_start_matches(char::is_alphabetic);
        variable.element_bytes = match bits {
            "8" => 1,
            "16" => 2,
            "32" | "16x2" => 4,
            "64" => 8,
            "128" => 16,
            _ if matches!(variable.type_name, "pred" | "texref" | "surfref" | "samplerref") => 8,
            _ => return Err(self.expected("a type")),
        };
        variable.bytes = variable.element_bytes * vector;
        variable.align = variable.align.max(variable.bytes);
        Ok(variable)
    }

    fn declarator(&mut self, mut variable: Variable<'a>) -> Parsed<Variable<'a>> {
        variable.name = self.word()?;
        if self.eat("<") {
            variable.family = Some(self.integer()?);
            self.expect(">")?;
        }
        while self.eat("[") {
            let length = if self.peek() == "]" { 0 } else { self.integer()? };
            let length = usize::try_from(length).unwrap_or(usize::MAX);
            // Small enough to add to, yet too large to allocate, also where `usize` has 32 bits.
            let most = (isize::MAX as usize >> 8).max((2 << 30) + 1);
            variable.bytes = variable.bytes.saturating_mul(length).min(most);
            variable.is_array = true;
            self.expect("]")?;
        }
        if self.eat("=") {
            flatten(self.operand(0)?, &mut variable.initial);
            if variable.bytes == 0 {
                variable.bytes = variable.initial.len() * variable.element_bytes;
            }
        }
        Ok(variable)
    }

    fn number(&mut self) -> Parsed<Operand<'a>> {
        let negative = self.eat("-");
        let text = self.peek();
        let integer = |digits: &str, radix| {
            let value = u64::from_str_radix(digits.trim_end_matches('U'), radix).ok()?;
            Some(Operand::Integer(if negative { value.wrapping_neg() } else { value }))
        };
        let double = |bits: u64| Operand::Double(bits ^ u64::from(negative) << 63);
        let number = match text.split_at_checked(2) {
            Some(("0f" | "0F", bits)) => u32::from_str_radix(bits, 16)
                .ok()
                .map(|bits| Operand::Single(bits ^ u32::from(negative) << 31)),
            Some(("0d" | "0D", bits)) => u64::from_str_radix(bits, 16).ok().map(double),
            Some(("0x" | "0X", digits)) => integer(digits, 16),
            Some(("0b" | "0B", digits)) => integer(digits, 2),
            _ if text.contains('.') => text.parse().ok().map(f64::to_bits).map(double),
            _ => integer(text, if text.starts_with('0') { 8 } else { 10 }),
        };
        let number = number.ok_or_else(|| self.expected("a number"))?;
        self.next += 1;
        Ok(number)
    }

    fn integer(&mut self) -> Parsed<u64> {
        match self.number()? {
            Operand::Integer(value) => Ok(value),
            _ => Err(self.expected("an integer")),
        }
    }

    fn small_integer(&mut self) -> Parsed<u32> {
        u32::try_from(self.integer()?).map_err(|_| self.expected("a smaller integer"))
    }

    fn separated<T>(&mut self, mut item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.eat(",") {
            items.push(item(self)?);
        }
        Ok(items)
    }

    fn peek(&self) -> &'a str {
        self.tokens.get(self.next).map_or("", |token| token.text)
    }

    fn line(&self) -> u32 {
        self.tokens.get(self.next).or(self.tokens.last()).map_or(1, |token| token.line)
    }

    fn take(&mut self) -> Parsed<&'a str> {
        let token = self.tokens.get(self.next).ok_or_else(|| self.expected("more"))?;
        self.next += 1;
        Ok(token.text)
    }

    fn word(&mut self) -> Parsed<&'a str> {
        match self.peek().bytes().next() {
            Some(byte) if lex::is_word(byte) => self.take(),
            _ => Err(self.expected("a name")),
        }
    }

    fn eat(&mut self, text: &str) -> bool {
        let found = self.peek() == text;
        self.next += usize::from(found);
        found
    }

    fn expect(&mut self, text: &str) -> Parsed<()> {
        if self.eat(text) { Ok(()) } else { Err(self.expected(&format!("`{text}`"))) }
    }

    fn skip_past(&mut self, end: &str) -> Parsed<()> {
        while self.take()? != end {}
        Ok(())
    }

    fn skip_line(&mut self) {
        let line = self.line();
        while !self.peek().is_empty() && self.line() == line {
            self.next += 1;
        }
    }

    fn expected(&self, what: &str) -> Error {
        let found = match self.peek() {
            "" => "the end of the text".to_owned(),
            text => format!("`{text:.40}`"),
        };
        Error::at(self.line(), format!("expected {what}, found {found}"))
    }
}

fn flatten<'a>(operand: Operand<'a>, into: &mut Vec<Operand<'a>>) {
    match operand {
        Operand::List(items) => items.into_iter().for_each(|item| flatten(item, into)),
        item => into.push(item),
    }
}
