//! Gives each instruction the innermost line that is the reader's, and drops rustc's comments.
//!
//! LLVM places inlined code in the library that it came from, and lists its callers in a comment:
//! `.loc 3 46 12 // src/output.rs:46:12 @[ add.rs:11:28 @[ add.rs:8:1 ] ]`.

pub const SHARED_MARK: &str = "//@shared ";

#[derive(Clone)]
pub struct Line {
    pub text: String,
    /// The reader's file and line, both from 1, if rustc gave one.
    pub place: Option<(usize, u32)>,
}

impl Line {
    /// An instruction's opcode and operands, such as `ld.b32` and `%r1`, `[%rd2+4]`.
    pub fn instruction(&self) -> (&str, Vec<&str>) {
        let code = self.text.trim().trim_end_matches(';');
        let (opcode, operands) = code.split_once(char::is_whitespace).unwrap_or((code, ""));
        (opcode, operands.split(',').map(str::trim).collect())
    }
}

pub fn read(assembly: &str, paths: &[&str]) -> Vec<Line> {
    let mut lines = Vec::new();
    let (mut place, mut written) = (None, None);
    for line in assembly.lines() {
        let (code, comment) = line.split_once("//").unwrap_or((line, ""));
        let is_for_a_debugger = [".file", ".section", "$L__tmp", "$L__func_"]
            .iter()
            .any(|word| code.trim().starts_with(word));
        let text = if code.trim_start().starts_with(".loc\t") {
            place = readers_place(comment, paths);
            let Some((file, number)) = place.filter(|_| place != written) else { continue };
            written = place;
            format!("\t.loc\t{file} {number} 0")
        } else if comment.starts_with("@parameter ") || line.trim().starts_with(SHARED_MARK) {
            format!("//{comment}")
        } else if code.trim().is_empty() || is_for_a_debugger {
            continue;
        } else {
            code.trim_end().into()
        };
        if text == "}" {
            (place, written) = (None, None);
        }
        // NVIDIA's assembler refuses anything but ASCII, and Rust allows more in a name.
        lines.push(Line { text: text.replace(|c: char| !c.is_ascii(), "_"), place });
    }
    lines
}

fn readers_place(callers: &str, paths: &[&str]) -> Option<(usize, u32)> {
    for frame in callers.replace('\\', "/").split("@[") {
        for (index, path) in paths.iter().enumerate() {
            if let Some((_, position)) = frame.split_once(&format!("{path}:")) {
                let number = position.split([':', ' ']).next()?.parse().ok()?;
                return (number != 0).then_some((index + 1, number));
            }
        }
    }
    None
}
