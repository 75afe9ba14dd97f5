//! The kernels that a source defines, as far as its text shows. A macro hides a kernel from this.

use first_kernel_types::{Declaration, Layout};

use crate::items::{self, Item, Token, closing};
use crate::lexer::{directive, is_name, tokens};
use crate::listing::{Line, Listing};

const QUALIFIERS: [&str; 6] =
    ["const", "volatile", "restrict", "__restrict", "__restrict__", "__grid_constant__"];

#[derive(Clone, Debug)]
pub struct Kernel {
    pub name: String,
    /// The index of the line that has its `__global__`.
    pub line: usize,
    /// A template's own parameters, as written.
    pub template: Option<Vec<String>>,
    /// As written.
    pub parameters: Vec<String>,
    /// The `#if` around it that is likeliest to remove it.
    pub condition: Option<Condition>,
}

#[derive(Clone, Debug)]
pub struct Condition {
    pub code: String,
    pub line_number: usize,
}

impl Condition {
    pub fn tests_the_architecture(&self) -> bool {
        tokens(&self.code).contains(&"__CUDA_ARCH__")
    }
}

pub fn kernels(listing: &Listing) -> Vec<Kernel> {
    let directives =
        Vec::from_iter(listing.lines.iter().enumerate().filter(|(_, line)| line.is_directive));
    let mut kernels = Vec::new();
    for file in items::tokens_by_file(listing) {
        kernels.extend(items::split(&file).iter().filter_map(|item| kernel(item, &directives)));
    }
    kernels
}

fn kernel(item: &Item, directives: &[(usize, &Line)]) -> Option<Kernel> {
    let mark = item.tokens.iter().position(|token| token.text == "__global__")?;
    let (before, from_mark) = item.tokens.split_at(mark);
    let (name, parameters) = Item { tokens: from_mark, owner: None }.function()?;
    let template =
        before.windows(2).position(|pair| (pair[0].text, pair[1].text) == ("template", "<"));
    let line = from_mark[0].line;
    (item.last().text == "}" && !parameters.is_empty()).then(|| Kernel {
        name: name.into(),
        line,
        template: template.map(|at| list(&before[at + 1..], "<", ">")),
        parameters: list(parameters, "(", ")"),
        condition: condition(directives, line),
    })
}

/// The texts between the commas, inside the brackets that the tokens start with.
fn list(tokens: &[Token], open: &str, close: &str) -> Vec<String> {
    let inside = tokens.get(1..closing(tokens, open, close)).unwrap_or_default();
    let mut depth = 0;
    let parts = inside.split(|token| {
        depth += i32::from("(<[".contains(token.text)) - i32::from(")>]".contains(token.text));
        token.text == "," && depth == 0
    });
    parts.map(written).filter(|text| !matches!(text.as_str(), "" | "void")).collect()
}

/// With one space wherever the source has any.
pub(crate) fn written(tokens: &[Token]) -> String {
    let mut text = String::new();
    let mut end = None;
    for token in tokens {
        if end.is_some_and(|end| end != (token.line, token.column)) {
            text.push(' ');
        }
        text += token.text;
        end = Some((token.line, token.column + token.text.len()));
    }
    text
}

fn condition(directives: &[(usize, &Line)], line: usize) -> Option<Condition> {
    let mut open = Vec::new();
    for (_, above) in directives.iter().take_while(|(index, _)| *index < line) {
        if directive(&above.code, "if").is_some() {
            open.push(Condition { code: above.code.trim().into(), line_number: above.number });
        } else if directive(&above.code, "endif").is_some() {
            open.pop();
        }
    }
    open.iter().rfind(|condition| condition.tests_the_architecture()).or(open.last()).cloned()
}

/// What a parameter's text alone says of it. That is its type only if the type is built in.
pub fn declaration(text: &str) -> Declaration {
    let words = tokens(text.split('=').next().unwrap_or_default());
    let head = words.split(|word| *word == "[").next().unwrap_or_default();
    let mut names = Vec::from_iter(
        head.iter().copied().filter(|word| is_name(word) && !QUALIFIERS.contains(word)),
    );
    let is_named =
        names.len() > 1 && Layout::built_in(&names.join(" ")).is_none() && !head.ends_with(&[">"]);
    let name = is_named.then(|| names.pop().map(Into::into)).flatten();

    let stars = head.iter().filter(|word| matches!(**word, "*" | "&")).count();
    // In `float (*rows)[4]`, the bounds belong to what is pointed at.
    let indirections = stars + usize::from(head.len() < words.len() && !head.contains(&"("));
    let is_const = head.iter().take_while(|word| **word != "*").any(|word| *word == "const");
    Declaration::new(text.into(), name, indirections, is_const, Layout::built_in(&names.join(" ")))
}

#[cfg(test)]
mod tests {
    use first_kernel_compilation::File;
    use first_kernel_types::Number;

    use super::*;

    #[test]
    fn kernels_are_found_past_comments_literals_and_attributes() {
        let text = "// __global__ void no() {\n__global__ void declared(int);\nMADE(by, a_macro)\n\
                    __global__ void first() { printf(\"dir/*\"); }\n#if __CUDA_ARCH__ > 800\n#ifdef X\n\
                    template <class T, int N = 3> __global__ void __launch_bounds__(256)\n\
                    second(const T*  a, /* in, */\n Pair<int, int> p) {}\n#endif\n#endif";
        let files = [File { name: "k.cu", path: "/k.cu".into(), text }];
        let [first, second] = &kernels(&Listing::of(&files))[..] else { panic!() };
        assert_eq!((first.name.as_str(), first.parameters.len()), ("first", 0));
        assert!(first.template.is_none() && first.condition.is_none());
        assert_eq!(second.template.as_ref().unwrap(), &["class T", "int N = 3"]);
        assert_eq!(second.parameters, ["const T* a", "Pair<int, int> p"]);
        assert_eq!(second.condition.as_ref().unwrap().line_number, 5);
    }

    #[test]
    fn a_declaration_gives_its_name_type_and_indirections() {
        let cases = [
            ("const float *__restrict__ a", Some("a"), Some(Number::F32), 1),
            ("float rows[][4]", Some("rows"), Some(Number::F32), 1),
            ("float (*rows)[4]", Some("rows"), Some(Number::F32), 1),
            ("unsigned int**", None, Some(Number::U32), 2),
            ("unsigned n", Some("n"), Some(Number::U32), 0),
            ("int n = 2 * 3", Some("n"), Some(Number::I32), 0),
            ("float4* out", Some("out"), None, 1),
            ("Pair<int, int>* pairs", Some("pairs"), None, 1),
        ];
        for (text, name, number, indirections) in cases {
            let read = declaration(text);
            let actual = (read.name.as_deref(), read.number, read.indirections);
            assert_eq!(actual, (name, number, indirections), "{text}");
        }
    }
}
