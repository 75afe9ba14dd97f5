//! The launches that a kernel's file describes in its `// launch:` comments. Only text goes in.

mod cursor;
mod literal;
mod parser;

use std::collections::HashMap;
use std::rc::Rc;

pub use literal::Literal;

/// The values of the file's constants that the lines use. A key is a name, or is like `sizeof(Point)`
/// or `width("photo.png")`.
pub type Constants = HashMap<String, Literal>;

/// A comment that describes a launch, or what is expected of one.
#[derive(Clone)]
pub struct Line {
    /// From 1.
    pub number: usize,
    /// What follows the colon.
    pub text: String,
}

#[derive(Debug, PartialEq)]
pub struct Description {
    /// With any namespace and template arguments.
    pub kernel: String,
    pub grid: [u32; 3],
    pub block: [u32; 3],
    pub shared_bytes: u32,
    pub arguments: Vec<Argument>,
    /// What follows `with`: each variable's name, and its values.
    pub fills: Vec<(String, Argument)>,
}

impl Description {
    /// With the fields of structs, and the values of variables.
    pub fn all_arguments(&self) -> impl Iterator<Item = &Argument> {
        let flat = self.arguments.iter().flat_map(|argument| match argument {
            Argument::Braces { fields, .. } => &fields[..],
            other => std::slice::from_ref(other),
        });
        flat.chain(self.fills.iter().map(|(_, values)| values))
    }
}

#[derive(Debug, PartialEq)]
pub enum Argument {
    Literal(Literal),
    Null,
    /// A new buffer, or a list of numbers for a struct that is passed by value.
    New(Recipe),
    /// A struct that has pointers takes the `fields`, and any other parameter takes the `list`.
    Braces {
        fields: Vec<Argument>,
        list: Result<Box<Argument>, String>,
    },
    File(DataFile),
    /// The buffer that an earlier launch gave this name.
    Named(String),
}

/// A new buffer, from `name = file<element>("path")`.
#[derive(Debug, PartialEq)]
pub struct DataFile {
    pub name: Option<String>,
    pub element: Option<String>,
    pub path: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Recipe {
    pub name: Option<String>,
    /// The `float` of `zeros<float>(4)`.
    pub element: Option<String>,
    pub size: Size,
    pub contents: Contents,
    /// Without one, random numbers follow from the buffer's place in the file.
    pub seed: Option<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Size {
    Elements(usize),
    Image {
        width: usize,
        height: usize,
    },
    /// A list counts numbers, and an element may hold several. `row` is set for a list of lists.
    Listed {
        numbers: usize,
        row: Option<usize>,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub enum Contents {
    /// From the first bound up to, but not including, the second.
    Random(Option<[Literal; 2]>),
    Counting(Literal),
    Same(Literal),
    List(Vec<Literal>),
    /// Whole elements, from a file.
    Bytes(Rc<[u8]>),
    Unwritten,
}

/// What follows `expect:`.
#[derive(Debug, PartialEq)]
pub struct Claim {
    pub buffer: String,
    /// With an index, the claim is about the elements from there on.
    pub first: Option<usize>,
    pub right: Argument,
    pub tolerance: f64,
}

/// The comments such as `// expect: out == [1, 2]`. One with no `==` is prose.
pub fn claims(source: &str) -> Vec<Line> {
    labelled(source, |label, text| label.eq_ignore_ascii_case("expect") && text.contains("=="))
}

pub fn lines(source: &str) -> Vec<Line> {
    // "Launch: one block of 32 threads" is prose.
    labelled(source, |label, text| {
        label == "launch" || label.eq_ignore_ascii_case("launch") && text.contains("<<<")
    })
}

fn labelled(source: &str, is_wanted: fn(&str, &str) -> bool) -> Vec<Line> {
    let mut found = Vec::new();
    for (index, line) in source.lines().enumerate() {
        let Some(comment) = line.trim_start().strip_prefix("//") else { continue };
        let Some((label, text)) = comment.split_once(':') else { continue };
        if is_wanted(label.trim_start_matches(['/', '!']).trim(), text) {
            let without_remark = text.split("//").next().unwrap_or_default();
            found.push(Line { number: index + 1, text: without_remark.trim().into() });
        }
    }
    found
}

/// The lines that launch one of `kernels`, or all of them if none is named.
pub fn only(mut lines: Vec<Line>, kernels: &[String]) -> Result<Vec<Line>, String> {
    for kernel in kernels {
        if !lines.is_empty() && !lines.iter().any(|line| line.is_about(kernel)) {
            let mut names = Vec::from_iter(lines.iter().map(|line| format!("`{}`", line.kernel())));
            names.sort();
            names.dedup();
            return Err(format!(
                "no launch line is for `{kernel}`; there are {}",
                names.join(", ")
            ));
        }
    }
    if !kernels.is_empty() {
        lines.retain(|line| kernels.iter().any(|kernel| line.is_about(kernel)));
    }
    Ok(lines)
}

impl Line {
    /// A template's name stands for all its instances.
    fn is_about(&self, kernel: &str) -> bool {
        let rest = self.kernel().strip_prefix(kernel);
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('<'))
    }

    /// The error says what is wrong, in a sentence.
    pub fn parse(&self, constants: &Constants) -> Result<Description, String> {
        parser::launch(&self.text, constants)
    }

    pub fn parse_claim(&self, constants: &Constants) -> Result<Claim, String> {
        parser::claim(&self.text, constants)
    }

    /// The template's instance that it names, if it names one.
    pub fn instance(&self) -> Option<String> {
        let (name, _) = parser::kernel_name(&self.text).ok()?;
        name.contains('<').then_some(name)
    }

    /// The kernel that the line seems to be about, even if the rest of it cannot be read.
    pub fn kernel(&self) -> &str {
        let head = self.text.split("<<").next().unwrap_or_default();
        head.split('(').next().unwrap_or_default().trim()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Result<Description, String> {
        Line { number: 1, text: text.into() }
            .parse(&Constants::from([("N".into(), Literal::Whole(1000))]))
    }

    #[test]
    fn only_launch_comments_are_found() {
        let source = "// Launch: one block\n  //launch: a<<<1, 1>>>() // why\n\
            // // launch: off<<<1, 1>>>()\n/// Launch : b<<<1, 1>>>()\n";
        let found: Vec<_> =
            lines(source).into_iter().map(|line| (line.number, line.text)).collect();
        assert_eq!(found, [(2, "a<<<1, 1>>>()".into()), (4, "b<<<1, 1>>>()".into())]);
    }

    #[test]
    fn a_launch_has_many_spellings() {
        let plain = parse("k<<<(4, 3), 256, 1024>>>(zeros(1000), 2.0)").unwrap();
        assert_eq!((plain.grid, plain.block, plain.shared_bytes), ([4, 3, 1], [256, 1, 1], 1024));
        for text in [
            "k <<< dim3(4, 3), dim3(256), 256 * sizeof(float) >>> (zeros(1e3), 2.0f);",
            "k<<<(N / 250, 3), 256, N + 24>>>(zeros(N), 2.0)",
            "k<<<{4, 3, 1}, 0x100, 1 << 10, 0>>>(zeros(1_000), 2.f,)",
            "k<<<((1003 + 255) / 256, 3u), (250 + 3) + 3, 1'024>>>(zeros(10 * 100), 2.0f32)",
        ] {
            assert_eq!(parse(text).unwrap(), plain, "{text}");
        }
    }

    #[test]
    fn a_kernel_may_be_a_templates_instance() {
        for name in ["k<3>", "maths::k<float, 3>", "k<Pair<int, int>>"] {
            assert_eq!(parse(&format!("{name}<<<1, 4>>>()")).unwrap().kernel, name);
        }
    }

    #[test]
    fn refusals_say_why() {
        let deep = format!("k<<<1, 1>>>({}1)", "-(".repeat(100_000));
        let cases = [
            ("k(zeros(4))", "no `<<<`"),
            ("k<<<4>>>()", "expected `,`"),
            ("k<<<-1, 4>>>()", "from 0 to"),
            ("k<<<2.5, 4>>>()", "whole number"),
            ("k<<<(1, 1, 1, 1), 4>>>()", "at most three"),
            ("k<<<n / 256, 256>>>()", "found `n"),
            ("k<<<1, 1>>>(zeros(1,003))", "1_000"),
            ("k<<<1, 1>>>(zeros(0))", "at least 1"),
            ("k<<<1, 1>>>(ones(4))", "no buffer called `ones"),
            ("k<<<1, 1>>>(zeros(4, 0..9))", "takes no range"),
            ("k<<<1, 1>>>([[1, 2], [3]])", "same length"),
            ("k<<<1, 1>>>([])", "expected a number"),
            ("k<<<1, 1>>>(1 / 0)", "divides by zero"),
            ("k<<<1, 1>>>(1 << 200)", "too large"),
            ("k<<<1, 1>>>(n = 4)", "only a buffer"),
            ("k<<<1, 1>>>(1) and more", "expected the end"),
            ("k<<<1, 1>>>(größe", "the line ends"),
            (&deep, "nested too deeply"),
        ];
        for (text, reason) in cases {
            let error = parse(text).unwrap_err();
            assert!(error.contains(reason), "{text:.40}: {error}");
        }
    }

    #[test]
    fn a_line_cut_anywhere_is_refused() {
        let text =
            "k<3><<<dim3(2, 2), 4>>>(é = random<float>(4, 2, -1..1.5), [[1], [2]], [7; 3], 1e-3)";
        assert!(parse(text).is_ok());
        for (end, _) in text.char_indices() {
            assert!(parse(&text[..end]).is_err(), "{}", &text[..end]);
        }
    }
}
