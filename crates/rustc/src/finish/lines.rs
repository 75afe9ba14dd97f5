//! Gives each statement the innermost line that is the reader's.
//!
//! LLVM places inlined code in the library that it came from, and lists its callers in a comment:
//! `.loc 3 46 12 // src/output.rs:46:12 @[ add.rs:11:28 @[ add.rs:8:1 ] ]`.

use first_kernel_compilation::Error;
use first_kernel_ptx::{Function, Instruction, Operand, Statement, Written};

/// One statement, which a pass may change.
#[derive(Clone)]
pub struct Line<'a> {
    /// As rustc wrote it.
    pub written: &'a Written<'a>,
    /// What is to be written now, with its line break.
    pub text: String,
    /// The opcode in that, if it is one instruction.
    pub opcode: String,
    /// The reader's file and line, both from 1, if rustc gave one.
    pub place: Option<(usize, u32)>,
    /// The comment of the last `.loc`, with every frame.
    pub frames: &'a str,
}

impl<'a> Line<'a> {
    pub fn instruction(&self) -> Option<&'a Instruction<'a>> {
        match &self.written.statement {
            Statement::Instruction(instruction) => Some(instruction),
            _ => None,
        }
    }

    pub fn operands(&self) -> &'a [Operand<'a>] {
        self.instruction().map_or(&[], |instruction| &instruction.operands)
    }

    /// Each register, variable and label that it has.
    pub fn names(&self) -> Vec<&'a str> {
        match &self.written.statement {
            Statement::Instruction(Instruction { guard, operands, .. }) => {
                guard.iter().chain(operands).flat_map(names).collect()
            }
            Statement::Label(name) => vec![name],
            Statement::BranchTargets(_, labels) => labels.clone(),
            _ => Vec::new(),
        }
    }

    /// The `ld` of `ld.global.b32`.
    pub fn operation(&self) -> &str {
        self.opcode.split('.').next().unwrap_or_default()
    }
}

pub fn names<'a>(operand: &Operand<'a>) -> Vec<&'a str> {
    match operand {
        Operand::Name(name, _) | Operand::Not(name) => vec![name],
        Operand::Address(parts) | Operand::List(parts) => parts.iter().flat_map(names).collect(),
        _ => Vec::new(),
    }
}

pub fn read<'a>(
    function: &Function,
    body: &'a [Written<'a>],
    paths: &[String],
) -> Result<Vec<Line<'a>>, Error> {
    let mut lines = Vec::new();
    let (mut place, mut last_written, mut frames) = (None, None, "");
    for written in body {
        let (mut text, mut opcode) = (written.line(), String::new());
        match &written.statement {
            Statement::Location(..) => {
                frames = written.after;
                place = readers_place(frames, paths);
                let Some((file, number)) = place.filter(|_| place != last_written) else {
                    continue;
                };
                last_written = place;
                text = format!("\t.loc\t{file} {number} 0\n");
            }
            // Only a debugger uses these.
            Statement::Label(name)
                if name.starts_with("$L__tmp") || name.starts_with("$L__func_") =>
            {
                continue;
            }
            Statement::Instruction(instruction) => opcode = instruction.opcode.into(),
            _ => {}
        }
        lines.push(Line { written, text, opcode, place, frames });
    }
    if function.is_kernel && last_written.is_none() {
        return Err(Error::damaged(format!("it names no source line of `{}`", function.name)));
    }
    Ok(lines)
}

fn readers_place(after: &str, paths: &[String]) -> Option<(usize, u32)> {
    for frame in after.lines().next()?.replace('\\', "/").split("@[") {
        for (index, path) in paths.iter().enumerate() {
            if let Some((_, position)) = frame.split_once(&format!("{path}:")) {
                let number = position.split([':', ' ']).next()?.parse().ok()?;
                return (number != 0).then_some((index + 1, number));
            }
        }
    }
    None
}
