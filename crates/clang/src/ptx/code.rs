//! A function's statements, each under the reader's line.

use std::collections::HashMap;

use crate::error::Error;
use crate::llvm::Place;

/// Well within what the simulator loads.
pub const MAX_BYTES: usize = 12 << 20;
const REGISTER: &str = "%v";

pub fn too_long() -> Error {
    Error::not_available("code that is so long once it is unrolled and inlined")
}

struct Statement {
    text: String,
    /// The register that it writes, if it does nothing else. `text` starts after that.
    computes: Option<(String, String)>,
    place: Option<Place>,
}

#[derive(Default)]
pub struct Code {
    statements: Vec<Statement>,
    registers: usize,
    labels: usize,
    bytes: usize,
    /// That of the statements to come.
    pub place: Option<Place>,
}

impl Code {
    pub fn register(&mut self) -> String {
        self.registers += 1;
        format!("{REGISTER}{}", self.registers)
    }

    pub fn label(&mut self) -> String {
        self.labels += 1;
        format!("$L{}", self.labels)
    }

    pub fn mark(&mut self, label: &str) {
        self.statements.push(Statement { text: format!("{label}:"), computes: None, place: None });
    }

    /// A statement with an effect, which is always kept.
    pub fn act(&mut self, text: String) {
        self.push(text + ";", None);
    }

    pub fn paste(&mut self, text: String) {
        self.push(text, None);
    }

    /// A statement that only gives `to` its value.
    pub fn assign(&mut self, to: &str, opcode: &str, operands: &[&str]) {
        self.push(operands.join(", "), Some((opcode.into(), to.into())));
    }

    pub fn copy(&mut self, to: &str, from: &str) {
        self.assign(to, "mov.b64", &[from]);
    }

    /// Gives the new register that holds the result.
    pub fn compute(&mut self, opcode: &str, operands: &[&str]) -> String {
        let to = self.register();
        self.assign(&to, opcode, operands);
        to
    }

    fn push(&mut self, text: String, computes: Option<(String, String)>) {
        // About that much goes to the opcode and the result.
        self.bytes += text.len() + 16;
        self.statements.push(Statement { text, computes, place: self.place });
    }

    pub fn check_length(&self) -> Result<(), Error> {
        if self.bytes > MAX_BYTES { Err(too_long()) } else { Ok(()) }
    }

    /// Leaves out what was computed in vain, such as a product that an `fma` took over.
    pub fn finish(self) -> String {
        let mut readers: HashMap<&str, usize> = HashMap::new();
        for statement in &self.statements {
            for register in registers_in(&statement.text) {
                *readers.entry(register).or_default() += 1;
            }
        }
        let mut kept = Vec::new();
        for statement in self.statements.iter().rev() {
            let result = statement.computes.as_ref().map(|(_, to)| to.as_str());
            if result.is_none_or(|to| readers.get(to).is_some_and(|count| *count > 0)) {
                kept.push(statement);
                continue;
            }
            for register in registers_in(&statement.text) {
                *readers.entry(register).or_default() -= 1;
            }
        }

        let mut ptx = format!("\t.reg .b64 {REGISTER}<{}>;\n", self.registers + 1);
        let mut current = None;
        for Statement { text, computes, place } in kept.into_iter().rev() {
            if let Some(place) = place.filter(|place| current != Some(*place)) {
                ptx += &format!("\t.loc {} {} 0\n", place.file + 1, place.line);
                current = Some(place);
            }
            ptx += &match computes {
                Some((opcode, to)) => format!("\t{opcode} {to}, {text};\n"),
                None => format!("\t{text}\n"),
            };
        }
        ptx
    }
}

fn registers_in(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '%');
    words.filter(|word| word.starts_with(REGISTER))
}
