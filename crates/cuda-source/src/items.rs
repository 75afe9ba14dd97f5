//! A source cut into its functions, types and variables, by its brackets and semicolons alone.

use crate::lexer::{is_name, tokens};
use crate::listing::Listing;

const TYPE_KEYWORDS: [&str; 4] = ["struct", "class", "union", "enum"];

#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub text: &'a str,
    /// An index into the listing's lines.
    pub line: usize,
    pub column: usize,
}

pub struct Item<'a> {
    /// Never empty.
    pub tokens: &'a [Token<'a>],
    /// The type that it is a member of.
    pub owner: Option<&'a str>,
}

/// The tokens of each file, without those of its directives.
pub fn tokens_by_file<'a>(listing: &'a Listing) -> Vec<Vec<Token<'a>>> {
    let mut files: Vec<Vec<Token>> = Vec::new();
    for (index, line) in listing.lines.iter().enumerate() {
        files.resize(line.file + 1, Vec::new());
        if line.is_directive {
            continue;
        }
        let mut column = 0;
        for text in tokens(&line.code) {
            column += line.code[column..].find(text).unwrap_or_default();
            files[line.file].push(Token { text, line: index, column });
            column += text.len();
        }
    }
    files
}

/// Each type's members come before the type itself.
pub fn split<'a>(tokens: &'a [Token<'a>]) -> Vec<Item<'a>> {
    let mut items = Vec::new();
    for item in one_level(tokens, None) {
        if item.is_type() {
            items.extend(one_level(item.body(), item.name()));
        }
        items.push(item);
    }
    items
}

/// A namespace, or an `extern "C" {`, is no level.
fn one_level<'a>(tokens: &'a [Token<'a>], owner: Option<&'a str>) -> Vec<Item<'a>> {
    let mut items = Vec::new();
    let (mut start, mut at) = (0, 0);
    while at < tokens.len() {
        let so_far = Item { tokens: &tokens[start..=at], owner };
        let mut is_complete = false;
        match tokens[at].text {
            "{" if so_far.opens_a_scope() => start = at + 1,
            ":" if ["public", "private", "protected"].contains(&tokens[start].text) => {
                start = at + 1;
            }
            "}" => start = at + 1,
            ";" => is_complete = true,
            "(" => at += closing(&tokens[at..], "(", ")"),
            "{" => {
                at += closing(&tokens[at..], "{", "}");
                // A constructor goes on after the braces of `x{1}`.
                let goes_on = tokens.get(at + 1).is_some_and(|next| ",{".contains(next.text));
                is_complete = !goes_on && so_far.function_name().is_some();
            }
            _ => {}
        }
        at += 1;
        if is_complete {
            items.push(Item { tokens: &tokens[start..at], owner });
            start = at;
        }
    }
    items
}

/// Where the bracket that the tokens start with is closed. If it never is, the last token.
pub(crate) fn closing(tokens: &[Token], open: &str, close: &str) -> usize {
    let mut depth = 0;
    for (at, token) in tokens.iter().enumerate() {
        if token.text == open {
            depth += 1;
        } else if token.text == close {
            depth -= 1;
        }
        if depth == 0 {
            return at;
        }
    }
    tokens.len() - 1
}

/// Brackets may follow such a word, as in `__align__(16)`, and they hold no parameters.
fn is_attribute(word: &str) -> bool {
    word.starts_with("__") && word.ends_with("__") || ["alignas", "__declspec"].contains(&word)
}

impl<'a> Item<'a> {
    pub fn first(&self) -> Token<'a> {
        self.tokens[0]
    }

    pub fn last(&self) -> Token<'a> {
        self.tokens[self.tokens.len() - 1]
    }

    /// What stands before its body or its `;`, less a `template <...>`.
    pub fn heading(&self) -> Vec<&'a str> {
        let words = self.after_template().iter().map(|token| token.text);
        words.take_while(|word| !["{", ";"].contains(word)).collect()
    }

    fn body(&self) -> &'a [Token<'a>] {
        let Some(opening) = self.tokens.iter().position(|token| token.text == "{") else {
            return &[];
        };
        let braced = &self.tokens[opening..];
        &braced[1..=closing(braced, "{", "}")]
    }

    fn opens_a_scope(&self) -> bool {
        matches!(self.heading()[..], ["namespace", ..] | [_, "namespace", ..] | ["extern", "\""])
    }

    pub fn is_type(&self) -> bool {
        let has_body = self.tokens.iter().any(|token| token.text == "{");
        let has_keyword = self.heading().iter().any(|word| TYPE_KEYWORDS.contains(word));
        has_body && has_keyword && self.function_name().is_none()
    }

    /// Every operator is called `operator`.
    pub fn function_name(&self) -> Option<&'a str> {
        self.function().map(|(name, _)| name)
    }

    /// A function's name, and its tokens from the bracket that opens its parameters.
    pub(crate) fn function(&self) -> Option<(&'a str, &'a [Token<'a>])> {
        let mut rest = self.after_template();
        let mut last_name = None;
        let mut angles = 0;
        while let [token, after @ ..] = rest {
            match (token.text, last_name) {
                ("{" | ";", _) => break,
                ("operator", _) => return Some((token.text, after)),
                ("<", _) => angles += 1,
                (">", _) => angles -= 1,
                _ if angles > 0 => {}
                ("=", _) => break,
                ("(", Some(name)) => return Some((name, rest)),
                ("(", None) => rest = &rest[closing(rest, "(", ")")..],
                (word, _) if is_attribute(word) => last_name = None,
                (word, _) if is_name(word) => last_name = Some(word),
                _ => {}
            }
            rest = &rest[1..];
        }
        None
    }

    fn after_template(&self) -> &'a [Token<'a>] {
        match self.tokens {
            [template, angle, ..] if (template.text, angle.text) == ("template", "<") => {
                &self.tokens[closing(&self.tokens[1..], "<", ">") + 2..]
            }
            tokens => tokens,
        }
    }

    /// The name that it declares, or the first of several.
    pub fn name(&self) -> Option<&'a str> {
        if let Some(name) = self.function_name() {
            return Some(name);
        }
        let mut words = self.heading();
        if words.first() == Some(&"typedef") {
            words = self.tokens.iter().rev().take(2).map(|token| token.text).collect();
        }
        let mut name = None;
        for word in words {
            if ["=", "["].contains(&word) || word == ":" && self.is_type() {
                break;
            }
            if is_name(word) {
                name = Some(word);
            }
        }
        name
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use first_kernel_compilation::File;

    fn names(text: &str) -> String {
        let files = [File { name: "k.cu", path: "/k.cu".into(), text }];
        let listing = Listing::of(&files);
        let tokens = tokens_by_file(&listing);
        let names: Vec<_> =
            split(&tokens[0]).iter().map(|item| item.name().unwrap_or("?")).collect();
        names.join(" ")
    }

    #[test]
    fn items_end_where_the_compiler_ends_them() {
        let cases = [
            ("int a[] = {1, 2}, b; void f() { for (;;) {} } int c = g(1);", "a f c"),
            ("#define OPEN \\\n do {\nnamespace n { extern \"C\" { int f(); } } int x;", "f x"),
            ("template <class T = int> std::map<T, T(*)()> f(T x = T{}) {} int x;", "f x"),
            ("struct __align__(16) P : Q { P() : a{1}, b{2} {} public: int a; } p;", "P a P"),
            ("typedef struct { int a; } P; auto f = [](int) { return 1; };", "a P f"),
            (
                "struct P make() {} P operator+(P, P) {} template <> void f<3>() {}",
                "make operator f",
            ),
            ("} int a; void f() { ( {", "a f"),
            ("template <", ""),
            ("__device__ float __halved(float x) { return x; } void stop() {}", "__halved stop"),
            ("void __launch_bounds__(2 * size(1)) k() {}", "k"),
        ];
        for (text, expected) in cases {
            assert_eq!(names(text), expected, "{text}");
        }
    }
}
