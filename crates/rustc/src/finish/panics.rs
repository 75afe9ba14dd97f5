//! Gives a GPU a short way to panic.
//!
//! A kernel gets as many registers as the greediest function that it may call, and `core`'s
//! formatting doubles them, which halves the threads in flight. So Rust's own call is left to the
//! simulator, which shows the values. A GPU jumps to one failed `assert`, which names the line.

use std::fmt::Write;

use first_kernel_ptx::{Operand, SIMULATOR_ONLY, Statement};

use super::lines::Line;

/// Each site has three words in `panic$sites`: what failed, the file and the line.
const FAIL: &str = "$L__panic:
	{
	.reg .b64 %site, %what, %file, %function;
	.reg .b32 %line;
	.param .b64 what, file, function, character_bytes;
	.param .b32 line;
	mov.u64 %site, panic$sites;
	mad.wide.u32 %site, %panic_site, 24, %site;
	ld.global.u64 %what, [%site];
	ld.global.u64 %file, [%site+8];
	ld.global.u32 %line, [%site+16];
	cvta.global.u64 %function, panic$function;
	st.param.b64 [what], %what;
	st.param.b64 [file], %file;
	st.param.b32 [line], %line;
	st.param.b64 [function], %function;
	st.param.b64 [character_bytes], 1;
	call.uni __assertfail, (what, file, line, function, character_bytes);
	}
	trap;
";

/// For part of the name of one of `core`'s functions, the assertion that a call of it has failed.
const ASSERTIONS: [(&str, &str); 5] = [
    ("bounds_check", "the index is in bounds"),
    ("slice_index", "the range is in bounds"),
    ("by_zero", "the divisor is not zero"),
    ("6option", "the Option is Some"),
    ("", "this line does not panic"),
];

#[derive(Default)]
pub struct Sites {
    /// Each one's assertion, file and line.
    all: Vec<(usize, usize, u32)>,
}

impl Sites {
    /// A function's body, with each panic that has a line made short.
    pub fn shorten(&mut self, body: &[Line]) -> String {
        let sites_before = self.all.len();
        let mut text = String::new();
        let mut rest = body;
        while let [line, after @ ..] = rest {
            let Some((length, site)) = panic_at(rest) else {
                text += &line.text;
                rest = after;
                continue;
            };
            for line in &rest[..length] {
                let is_location = matches!(line.written.statement, Statement::Location(..));
                let mark = if is_location { "" } else { SIMULATOR_ONLY };
                text.extend(line.text.lines().flat_map(|part| [mark, part, "\n"]));
            }
            let _ = writeln!(text, "\tmov.u32 %panic_site, {};\n\tbra $L__panic;", self.all.len());
            self.all.push(site);
            rest = &rest[length..];
        }
        if self.all.len() == sites_before {
            return text;
        }
        format!("\t.reg .b32 %panic_site;\n{text}{FAIL}")
    }

    pub fn declarations(&self) -> String {
        if self.all.is_empty() {
            return String::new();
        }
        let mut text = c_string("panic$function", "panic");
        for (index, (_, assertion)) in ASSERTIONS.iter().enumerate() {
            text += &c_string(&format!("panic$what{index}"), assertion);
        }
        let words = self.all.iter().map(|(what, file, line)| {
            format!("generic(panic$what{what}), generic(panic$file{file}), {line}")
        });
        let (count, words) = (3 * self.all.len(), Vec::from_iter(words).join(", "));
        text + &format!(".global .align 8 .u64 panic$sites[{count}] = {{{words}}};\n")
    }
}

/// If these lines begin with a call into `core` that never returns: how many it takes, and its site.
fn panic_at(lines: &[Line]) -> Option<(usize, (usize, usize, u32))> {
    let Statement::Open = lines.first()?.written.statement else { return None };
    let close = lines.iter().position(|line| matches!(line.written.statement, Statement::Close))?;
    let call = lines[..close].iter().find(|line| line.operation() == "call")?;
    let callee = call.operands().iter().find_map(|operand| match operand {
        Operand::Name(name, _) => Some(*name),
        _ => None,
    })?;
    let is_the_end = |line: &&Line| ["exit", "trap"].contains(&line.operation());
    let ending = lines[close + 1..].iter().take_while(is_the_end).count();
    let has_trap = lines[close + 1..][..ending].iter().any(|line| line.opcode == "trap");
    // The crate's name comes first in a symbol, and a reader's function may print before it panics.
    let is_cores =
        callee.split_once("4core").is_some_and(|(before, _)| !before.contains("6kernel"));
    let what = ASSERTIONS.iter().position(|(name, _)| callee.contains(name))?;
    let (file, line) = call.place?;
    (has_trap && is_cores).then_some((close + 1 + ending, (what, file, line)))
}

pub fn file_name(number: usize, name: &str) -> String {
    c_string(&format!("panic$file{number}"), name)
}

fn c_string(symbol: &str, text: &str) -> String {
    let bytes = Vec::from_iter(text.bytes().chain([0]).map(|byte| byte.to_string()));
    format!(".global .align 1 .b8 {symbol}[{}] = {{{}}};\n", bytes.len(), bytes.join(", "))
}
