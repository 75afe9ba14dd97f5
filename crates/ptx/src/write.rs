//! Writes a module again, with new bodies for its functions.

use crate::{Error, Function, Written, parse};

/// `new_body` gives what is to stand between a function's braces. Comments outside the functions
/// are dropped, and so are the directives that only a debugger reads.
pub fn rewrite<E: From<Error>>(
    text: &str,
    mut new_body: impl FnMut(&Function, &[Written]) -> Result<String, E>,
) -> Result<String, E> {
    let unit = parse(text)?;
    let mut functions = unit.functions.iter().filter(|function| function.body.is_some()).peekable();
    let mut written = String::new();
    for span in &unit.items {
        let item = &text[span.clone()];
        if let Some(function) = functions.next_if(|function| function.body_span.end == span.end) {
            let body = new_body(function, function.body.as_deref().unwrap_or_default())?;
            written.extend([
                without_comments(&text[span.start..function.body_span.start]).as_str(),
                "{\n",
                &body,
                "}\n",
            ]);
        } else if [".visible", ".weak", ".common", ".extern"].contains(&item) {
            written.extend([item, " "]);
        } else if !item.starts_with(".file") && !item.starts_with(".section") {
            written += &without_comments(item);
        }
    }
    Ok(written)
}

/// A function's heading and a variable's declaration hold no string, so `//` starts a comment.
fn without_comments(text: &str) -> String {
    let code = text.lines().map(|line| line.split("//").next().unwrap_or_default().trim_end());
    code.filter(|line| !line.is_empty()).flat_map(|line| [line, "\n"]).collect()
}

impl Written<'_> {
    /// Its text as a line of a function's body.
    pub fn line(&self) -> String {
        match self.statement {
            _ if self.text.is_empty() => String::new(),
            crate::Statement::Label(_) => format!("{}\n", self.text),
            _ => format!("\t{}\n", self.text),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_comments_and_debug_directives_are_lost() {
        let text = ".version 8.0 // a\n.extern .func f();\n.visible .entry k() // b\n{ .reg .b32 %a, %b;\n\
                    $L: .pragma \"nounroll\"; ret; // c\n}\n.file 1 \"k.rs\"\n.section .debug_loc { }";
        let same = rewrite::<Error>(text, |_, body| Ok(body.iter().map(Written::line).collect()));
        let expected = ".version 8.0\n.extern .func f();\n.visible .entry k()\n{\n\t.reg .b32 %a, %b;\n\
                        $L:\n\t.pragma \"nounroll\";\n\tret;\n}\n";
        assert_eq!(same.unwrap(), expected);
    }
}
