//! Damaged IR, logs and sources give an error or some PTX, and never a panic or a hang.

use first_kernel_clang::{Answer, Clang, Step, compile};
use first_kernel_compilation::{Error, Request};
use first_kernel_sim::Module;

use super::compiler;

const SOURCE: &str = include_str!("kernels/structs.cu");
const ROUNDS: usize = 1500;
const WORDS: [&str; 24] = [
    "",
    "0",
    "-1",
    "i1",
    "i0",
    "i64",
    "i65",
    "void",
    "float",
    "ptr",
    "{",
    "}",
    "[",
    "(",
    ")",
    "\"",
    "é",
    "%1",
    "@x",
    "undef",
    "18446744073709551615",
    "9223372036854775807",
    "{ i8, double }",
    "[0 x i8]",
];

fn damage(text: &str, random: &mut fastrand::Rng) -> String {
    let mut lines: Vec<String> = text.lines().map(Into::into).collect();
    // Most of a module is its table of lines, which matters least.
    let code = lines.iter().position(|line| line.starts_with('!')).filter(|_| random.u8(..8) > 0);
    for _ in 0..random.usize(1..3) {
        let [at, other] = [(); 2].map(|()| random.usize(..code.unwrap_or(lines.len())));
        let mut words: Vec<String> = lines[at].split(' ').map(Into::into).collect();
        let word = random.usize(..words.len());
        let comma = if words[word].ends_with(',') { "," } else { "" };
        match random.u8(..8) {
            0 => words.truncate(word),
            1 => words = vec![lines[other].clone()],
            2 => {
                words[word] =
                    random.choice(lines[other].split(' ').collect::<Vec<_>>()).unwrap().into()
            }
            _ => words[word] = format!("{}{comma}", random.choice(WORDS).unwrap()),
        }
        lines[at] = words.join(" ");
    }
    lines.join("\n")
}

fn with_ir(ir: String) -> Result<Step, Error> {
    compile(&compiler::request("", false), &[Answer { ir, log: String::new() }])
}

fn answers_to(request: &Request) -> Vec<Answer> {
    let mut answers = Vec::new();
    while let Step::Run(job) = compile(request, &answers).unwrap() {
        answers.push(Clang::find().unwrap().run(&job).unwrap());
    }
    answers
}

fn module(code: &str) -> String {
    format!("target triple = \"nvptx64-nvidia-cuda\"\n{code}\n!llvm.module.flags = !{{}}\n")
}

#[test]
#[ignore = "needs clang"]
fn ir_that_is_damaged_at_random_never_panics() {
    let request = compiler::request(SOURCE, true);
    let answers = answers_to(&request);
    let [first, last] = &answers[..] else { panic!("{}", answers[0].log) };
    let checking = answers_to(&Request { optimise: false, ..request }).remove(0);
    let request = Request { source: "", ..request };
    let mut random = fastrand::Rng::with_seed(1);
    let (mut errors, mut modules) = (0, 0);
    for round in 0..ROUNDS {
        let damaged = |answer: &Answer, random: &mut _| Answer {
            ir: damage(&answer.ir, random),
            ..Answer::default()
        };
        let result = match round % 5 {
            0 => compile(&request, &[damaged(first, &mut random)]),
            1 => with_ir(damaged(&checking, &mut random).ir),
            _ => compile(&request, &[first.clone(), damaged(last, &mut random)]),
        };
        match result {
            Ok(Step::Done(compiled)) => {
                modules += usize::from(Module::parse(&compiled.ptx).is_ok())
            }
            Ok(Step::Run(_)) => {}
            Err(_) => errors += 1,
        }
    }
    assert!(errors > ROUNDS / 5 && modules > ROUNDS / 20, "{errors} errors, {modules} modules");

    let code = last.ir.find("\n!llvm.module.flags").unwrap();
    for end in (1..code).step_by(code / 40) {
        assert!(matches!(with_ir(last.ir[..end].into()), Err(Error::Broken(_))), "{end}");
    }
}

#[test]
fn ir_that_is_built_to_exhaust_is_refused() {
    let kernel =
        |code: &str| format!("define ptx_kernel void @k(ptr %0) {{\n{code}\n  ret void\n}}");
    let doubling: String =
        (0..60).map(|n| format!("%t{n} = type {{ %t{0}, %t{0} }}\n", n + 1)).collect();
    let cases = [
        format!("%t = type {{ %t }}\n{}", kernel("  %2 = alloca %t")),
        format!("{doubling}%t60 = type {{}}\n{}", kernel("  %2 = load %t0, ptr %0")),
        format!("@x = global {}", "[1 x ".repeat(100_000)),
        format!("@x = global ptr {}", "bitcast (ptr ".repeat(100_000)),
        "@x = global [18446744073709551615 x i64] zeroinitializer".into(),
        "@x = global { [99999999999 x i8], i8 } { [99999999999 x i8] zeroinitializer, i8 1 }"
            .into(),
        kernel("  %2 = load [18446744073709551615 x {}], ptr %0"),
        kernel(&"  store [4000 x i8] zeroinitializer, ptr %0\n".repeat(10_000)),
        kernel("  store i32 %missing, ptr %0"),
        kernel("  br label %nowhere\n2:"),
        kernel("  %2 = load i32, ptr %0, align 0"),
    ];
    for case in cases {
        assert!(with_ir(module(&case)).is_err(), "{case:.200}");
    }
    // A value that is made from itself is wrong, but nothing follows it for ever.
    let circle = kernel(
        "  %2 = getelementptr i8, ptr %2, i64 %3\n  %3 = add nsw i64 %3, 1\n  store i8 0, ptr %2",
    );
    assert!(matches!(with_ir(module(&circle)), Ok(Step::Done(_))));
}

#[test]
fn a_log_of_nonsense_is_an_error_and_retries_end() {
    let request = compiler::request("__global__ void k() {}\nint main() {}", true);
    let failed = |log: &str| Answer { ir: String::new(), log: log.into() };
    for log in
        ["", "note: alone", "é:é:é: error: '", ":::error: ", "In file included from \nerror: x"]
    {
        assert!(compile(&request, &[failed(log)]).is_err(), "{log}");
    }
    let missing = |name| failed(&format!("k:1:1: error: use of undeclared identifier '{name}'"));
    assert!(matches!(compile(&request, &[missing("M_PI")]), Ok(Step::Run(_))));
    assert!(compile(&request, &[missing("M_PI"), missing("M_PI")]).is_err());
}
