//! The launches in a whole program's host code.

use crate::items::{self, Token, closing};
use crate::kernels::written;
use crate::lexer::is_name;
use crate::listing::Listing;

/// How many local variables deep an expression is followed.
const MAX_DEPTH: usize = 6;
const MAX_EXPRESSION_BYTES: usize = 2000;
/// Device code can call these too.
const FUNCTIONS: [&str; 8] = ["dim3", "sizeof", "ceil", "min", "max", "int", "float", "double"];
const INTEGERS: [&str; 6] = ["int", "unsigned", "long", "size_t", "uint", "uint32_t"];

pub struct HostLaunch {
    /// With any namespace and template arguments.
    pub kernel: String,
    /// What stands between `<<<` and `>>>`.
    pub configuration: Vec<Expression>,
    pub arguments: Vec<Expression>,
}

pub struct Expression {
    pub text: String,
    /// The same with each local variable replaced by its first value, so that it can be compiled
    /// anywhere. `None` if it depends on the program's input, or on a host function.
    pub closed: Option<String>,
}

pub fn launches(listing: &Listing) -> Vec<HostLaunch> {
    let mut found = Vec::new();
    for file in items::tokens_by_file(listing) {
        for item in items::split(&file).iter().filter(|item| item.function_name().is_some()) {
            let starts =
                (0..item.tokens.len()).filter(|&at| starts_with(&item.tokens[at..], "<<<"));
            found.extend(starts.filter_map(|at| launch(item.tokens, at)));
        }
    }
    found
}

/// Each character of `marks` is a token.
fn starts_with(tokens: &[Token], marks: &str) -> bool {
    (0..marks.len()).all(|at| tokens.get(at).is_some_and(|token| token.text == &marks[at..=at]))
}

/// `at` is the place of the `<<<` among a function's tokens.
fn launch(function: &[Token], at: usize) -> Option<HostLaunch> {
    let is_boundary = |token: &Token| [";", "{", "}", ")", "else"].contains(&token.text);
    let (before, name) = function[..at].split_at(function[..at].iter().rposition(is_boundary)? + 1);
    let rest = &function[at + 3..];
    let end = (0..rest.len()).find(|&end| starts_with(&rest[end..], ">>>("))?;
    let call = &rest[end + 3..];
    let expressions = |tokens| {
        let expression = |part| Expression { text: written(part), closed: closed(part, before, 0) };
        parts(tokens).into_iter().map(expression).collect()
    };
    Some(HostLaunch {
        kernel: closed(name, before, 0).unwrap_or_else(|| written(name)),
        configuration: expressions(&rest[..end]),
        arguments: expressions(call.get(1..closing(call, "(", ")"))?),
    })
}

/// The parts between commas, up to a semicolon or a bracket that closes nothing.
fn parts<'a>(tokens: &'a [Token<'a>]) -> Vec<&'a [Token<'a>]> {
    let (mut found, mut start, mut depth) = (Vec::new(), 0, 0);
    for at in 0..=tokens.len() {
        let text = tokens.get(at).map_or(";", |token| token.text);
        depth += i32::from("([{".contains(text)) - i32::from(")]}".contains(text));
        let is_last = depth < 0 || text == ";";
        if is_last || depth == 0 && text == "," {
            found.extend(Some(&tokens[start..at]).filter(|part| !part.is_empty()));
            start = at + 1;
        }
        if is_last {
            break;
        }
    }
    found
}

fn closed(tokens: &[Token], before: &[Token], depth: usize) -> Option<String> {
    let mut text = String::new();
    for (at, token) in tokens.iter().enumerate() {
        let previous = at.checked_sub(1).map(|at| tokens[at]);
        if previous.is_some_and(|one| {
            (one.line, one.column + one.text.len()) != (token.line, token.column)
        }) {
            text.push(' ');
        }
        let is_free =
            is_name(token.text) && previous.is_none_or(|one| ![".", ":"].contains(&one.text));
        let is_macro = !token.text.contains(char::is_lowercase);
        let is_call = starts_with(&tokens[at + 1..], "(");
        if is_free && is_call && !is_macro && !FUNCTIONS.contains(&token.text) {
            return None;
        }
        match definition(token.text, before).filter(|_| is_free) {
            Some(place) => text += &value_of(before, place, depth)?,
            None => text += token.text,
        }
    }
    (text.len() < MAX_EXPRESSION_BYTES).then_some(text)
}

/// The last place at which a local variable is declared or assigned.
fn definition(name: &str, before: &[Token]) -> Option<usize> {
    (1..before.len()).rfind(|&at| {
        let (previous, rest) = (before[at - 1].text, &before[at + 1..]);
        let is_assigned = starts_with(rest, "=") && !starts_with(rest, "==");
        let is_declared = is_name(previous)
            && previous != "return"
            && rest.first().is_some_and(|next| "({;,)".contains(next.text));
        let is_another_dim3 =
            previous == "," && starts_with(rest, "(") && is_in_a_dim3(&before[..at]);
        before[at].text == name
            && previous != "."
            && !FUNCTIONS.contains(&name)
            && !INTEGERS.contains(&name)
            && (is_assigned || is_declared || is_another_dim3)
    })
}

fn is_in_a_dim3(before: &[Token]) -> bool {
    let mut statement = before.iter().rev().take_while(|token| token.text != ";");
    statement.any(|token| token.text == "dim3")
}

fn value_of(function: &[Token], place: usize, depth: usize) -> Option<String> {
    let (before, rest) = (&function[..place], &function[place + 1..]);
    if depth == MAX_DEPTH || !"=({".contains(rest.first()?.text) {
        return None;
    }
    let is_braced = starts_with(rest, "={");
    let mut values = parts(&rest[1 + usize::from(is_braced)..]);
    if starts_with(rest, "=") && !is_braced {
        values.truncate(1);
    }
    let closed_values: Option<Vec<_>> =
        values.iter().map(|one| closed(one, before, depth + 1)).collect();
    let value = closed_values?.join(", ");
    Some(match (before.last()?.text, &values[..]) {
        _ if is_in_a_dim3(before) => format!("dim3({value})"),
        (_, [[_]]) => value,
        (ty, _) if INTEGERS.contains(&ty) => format!("((long long)({value}))"),
        _ => format!("({value})"),
    })
}

#[cfg(test)]
mod tests {
    use first_kernel_compilation::File;

    use super::*;

    #[test]
    fn a_launch_gets_the_values_of_its_local_variables() {
        let text = "void go(int m) { constexpr int B = 8; int n = 1 << 4; float* d; cudaMalloc(&d, 4);
            dim3 block(B, B), grid(n / block.x, m);
            if (n) ns::k<float, B><<<grid, block, size(n)>>>(d, n, f(1, 2), 2.0f); k<<<1, N>>>(); }";
        let files = [File { name: "k.cu", path: "/k.cu".into(), text }];
        let [first, second] = &launches(&Listing::of(&files))[..] else { panic!() };
        let closed = |all: &[Expression]| {
            Vec::from_iter(all.iter().map(|one| one.closed.clone().unwrap_or("?".into())))
        };
        assert_eq!(first.kernel, "ns::k<float, 8>");
        assert_eq!(closed(&first.configuration), ["?", "dim3(8, 8)", "?"]);
        assert_eq!(closed(&first.arguments)[1..], ["((long long)(1 << 4))", "?", "2.0f"]);
        assert_eq!(
            (closed(&second.configuration), second.arguments.len()),
            (vec!["1".into(), "N".into()], 0)
        );
    }
}
