//! Edits the host's IR, so that the runtime knows which of the reader's lines calls it.
//!
//! Before each call, the code stores the address of a description such as `r 12 add.cu`. The letter
//! is `r` if the call's result is read, `p` before a volatile or atomic access, and otherwise `-`.
//! In a destructor, `d` follows it.

use std::collections::{BTreeMap, HashMap};
use std::fmt::Write;

use crate::error::Error;
use crate::llvm::cursor::Cursor;
use crate::llvm::lines::Lines;
use crate::llvm::metadata::Metadata;

const SITE: &str = "@__first_kernel_site";
/// How the names of the runtime's hooks start. clang calls one before each load and store.
const HOOK: &str = "@__first_kernel_";
/// The runtime has a function for each of these, which notes the size of the allocation.
const ALLOCATORS: [&str; 4] = ["@malloc", "@calloc", "@realloc", "@free"];
const CLOCKS: [&str; 8] = [
    "@clock",
    "@clock_gettime",
    "@gettimeofday",
    "@mingw_gettimeofday",
    "@timespec_get",
    "@QueryPerformanceCounter",
    "@_ZNSt3__16chrono12steady_clock3nowEv",
    "@_ZNSt3__16chrono12system_clock3nowEv",
];

pub struct Marked {
    pub ir: String,
    pub has_main: bool,
    /// A line for each variable that is on the device, such as `managed total` or `device table`.
    pub variables: String,
}

/// An instruction, which may take several lines.
struct Statement<'a> {
    text: &'a str,
    tokens: Vec<&'a str>,
}

impl<'a> Statement<'a> {
    fn new(text: &'a str) -> Self {
        let mut cursor = Cursor::new(text);
        Self { text, tokens: std::iter::from_fn(|| cursor.take().ok()).collect() }
    }

    fn result(&self) -> Option<&'a str> {
        (self.tokens.get(1) == Some(&"=")).then(|| self.tokens[0])
    }

    /// The words from the operation's name on.
    fn operation(&self) -> &[&'a str] {
        &self.tokens[if self.result().is_some() { 2 } else { 0 }..]
    }

    /// The function's name, or the value that holds its address.
    fn callee(&self) -> Option<&'a str> {
        let ["call" | "invoke", rest @ ..] = self.operation() else { return None };
        let is_called = |pair: &&[&str]| pair[0].starts_with(['@', '%']) && pair[1] == "(";
        rest.windows(2).find(is_called).map(|pair| pair[0])
    }

    /// The value and the address of a store.
    fn store(&self) -> Option<(&'a str, &'a str)> {
        match self.operation() {
            ["store", _, value, ",", "ptr", address, ..] => Some((value, address)),
            _ => None,
        }
    }

    /// A struct's padding is `undef` too, but inside braces.
    fn is_all_undefined(&self) -> bool {
        let mut depth = 0;
        self.tokens.iter().any(|token| {
            depth += i32::from(["{", "["].contains(token)) - i32::from(["}", "]"].contains(token));
            depth == 0 && *token == "undef"
        })
    }

    fn polls(&self) -> bool {
        matches!(
            self.operation(),
            ["load" | "store", "volatile" | "atomic", ..] | ["atomicrmw" | "cmpxchg", ..]
        )
    }

    fn with_our_allocators(&self) -> String {
        let (mut text, mut copied) = (String::new(), 0);
        for token in self.tokens.iter().filter(|token| ALLOCATORS.contains(token)) {
            let start = token.as_ptr().addr() - self.text.as_ptr().addr();
            text.extend([&self.text[copied..start], HOOK]);
            copied = start + 1;
        }
        text + &self.text[copied..]
    }
}

fn statements(ir: &str) -> Vec<Statement<'_>> {
    let lines = Vec::from_iter(ir.split_inclusive('\n'));
    let mut rest = ir;
    let mut take = |lines: &[&str]| {
        let text;
        (text, rest) = rest.split_at(lines.iter().map(|line| line.len()).sum());
        Statement::new(text)
    };
    lines.chunk_by(|_, next| next.starts_with("    ")).map(&mut take).collect()
}

/// Whether anything looks at a value of a function. To store it in a variable that is never read is not to.
fn reader_in<'f>(body: &'f [Statement]) -> impl Fn(&str) -> bool + 'f {
    let mut users: HashMap<&str, Vec<&Statement>> = HashMap::new();
    for statement in body {
        for token in statement.operation().iter().filter(|token| token.starts_with('%')) {
            users.entry(token).or_default().push(statement);
        }
    }
    move |value| {
        let is_local = |address: &str| {
            body.iter().any(|one| one.result() == Some(address) && one.operation()[0] == "alloca")
        };
        let only_stores = |address: &str| {
            users[address].iter().all(|user| user.store().is_some_and(|(_, to)| to == address))
        };
        let drops =
            |user: &&Statement| user.store().is_some_and(|(_, to)| is_local(to) && only_stores(to));
        users.get(value).is_some_and(|users| !users.iter().all(drops))
    }
}

pub fn mark(ir: &str) -> Result<Marked, Error> {
    if !ir.contains("\n!llvm.module.flags") {
        return Err(Error::damaged("the host's code is not a whole module"));
    }
    let metadata = Metadata::of(ir);
    let lines = Lines::of(&metadata);
    let mut marked = Marked { ir: String::new(), has_main: false, variables: String::new() };
    let mut sites: BTreeMap<String, usize> = BTreeMap::new();
    let statements = statements(ir);
    for body in statements.split_inclusive(|one| one.text.trim_end() == "}") {
        let is_read = reader_in(body);
        let mut function = "";
        for (index, statement) in body.iter().enumerate() {
            match statement.tokens[..] {
                ["define", ..] => {
                    function = statement.tokens.iter().find(|it| it.starts_with('@')).unwrap_or(&"")
                }
                [name, "=", ..] if name.starts_with('@') => {
                    marked.note_variable(&name[1..], statement)
                }
                _ => {}
            }
            marked.has_main |= function == "@main";
            let callee = statement.callee().filter(|name| !name.starts_with("@llvm."));
            let ends_main = function == "@main" && statement.operation().starts_with(&["ret"]);
            // A kernel's stub has the kernel's line, and the launch's is wanted.
            let is_site = (callee.is_some() || ends_main) && !function.contains("__device_stub__");
            if let Some(place) = lines.place(statement.text).filter(|_| is_site) {
                let is_hook = callee.is_some_and(|name| name.starts_with(HOOK));
                let letter = match statement.result() {
                    Some(result) if !is_hook && is_read(result) => 'r',
                    _ if is_hook && body.get(index + 1).is_some_and(Statement::polls) => 'p',
                    _ => '-',
                };
                let next = sites.len();
                let is_destructor =
                    ["D0Ev", "D1Ev", "D2Ev"].iter().any(|it| function.ends_with(it));
                let letters = format!("{letter}{}", if is_destructor { "d" } else { "" });
                let site = format!("{letters} {} {}", place.line, lines.files[place.file]);
                let number = sites.entry(site).or_insert(next);
                let _ = writeln!(marked.ir, "  store volatile ptr {SITE}.{number}, ptr {SITE}");
                if callee.is_some_and(|name| CLOCKS.contains(&name)) {
                    let _ = writeln!(marked.ir, "  call void {HOOK}clock()");
                }
            }
            marked.ir += &statement.with_our_allocators();
        }
    }
    let _ = writeln!(
        marked.ir,
        "{SITE} = external thread_local global ptr\ndeclare void {HOOK}clock()"
    );
    for (site, number) in sites {
        let escaped = String::from_iter(site.bytes().map(|byte| format!("\\{byte:02X}")));
        let len = site.len() + 1;
        let _ = writeln!(
            marked.ir,
            "{SITE}.{number} = private constant [{len} x i8] c\"{escaped}\\00\""
        );
    }
    Ok(marked)
}

impl Marked {
    /// The host's copy of a device variable has no value, unless the variable is `const`.
    fn note_variable(&mut self, name: &str, definition: &Statement) {
        let has = |word| definition.tokens.contains(&word);
        if has("\"first,managed\"") {
            self.variables += &format!("managed {name}\n");
        } else if has("global") && definition.is_all_undefined() {
            self.variables += &format!("device {name}\n");
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const IR: &str = r#"@total = internal global i32 undef, section "first,managed", align 4
@text = private constant [8 x i8] c"@malloc\00"
define i32 @main() !dbg !2 {
  %kept = alloca i32
  %tested = alloca i32
  %1 = call i32 @cudaFree(ptr null), !dbg !3
  %2 = invoke i32 @cudaFree(ptr null)
          to label %next unwind label %next, !dbg !4
next:
  store i32 %2, ptr %kept
  %3 = call i32 @cudaFree(ptr null), !dbg !5
  store i32 %3, ptr %tested
  %4 = load i32, ptr %tested
  %5 = call ptr @malloc(i64 1)
  ret i32 %4
}
!llvm.module.flags = !{}
!1 = !DIFile(filename: "a.cu", directory: ".")
!2 = distinct !DISubprogram(name: "main", file: !1, line: 1)
!3 = !DILocation(line: 3, scope: !2)
!4 = !DILocation(line: 4, scope: !2)
!5 = !DILocation(line: 5, scope: !2)
"#;

    #[test]
    fn a_result_counts_as_read_only_if_something_loads_it() {
        let marked = mark(IR).unwrap();
        for site in ["- 3 a.cu", "- 4 a.cu", "r 5 a.cu"] {
            let escaped = String::from_iter(site.bytes().map(|byte| format!("\\{byte:02X}")));
            assert!(marked.ir.contains(&escaped), "{site}\n{}", marked.ir);
        }
        assert!(
            marked.ir.contains("call ptr @__first_kernel_malloc(")
                && marked.ir.contains("c\"@malloc")
        );
        assert_eq!((marked.has_main, &*marked.variables), (true, "managed total\n"));
    }
}
