//! Whole CUDA C++ programs.
//!
//! Each file in `programs/` is correct, and must print what nvcc's build printed on a GPU. To record that:
//!
//! ```sh
//! UPDATE_EXPECT=1 cargo test --test all -- --ignored exec::programs::nvcc
//! ```
//!
//! The report on a file in `mistakes/` must name each line that ends with `// here`. Comments at a
//! file's top give `// test flags:`, `arguments:`, `exit:`, `says:` and `never says:`.

use std::collections::BTreeMap;
use std::process::{Command, Output};

use common::{Folder, ROOT, assert_has, outcome};
use first_kernel_host::device::driver::Driver;
use rayon::prelude::*;
use serde_json::{Value, json};
use xtask::files;

const RECORDED: &str = "tests/exec/recorded.json";

struct Program {
    folder: String,
    name: String,
    text: String,
}

fn all_in(folder: &str) -> Vec<Program> {
    let folder = format!("tests/exec/{folder}");
    let mut programs = Vec::new();
    for path in files::under(&folder, ".cu") {
        let name = path[folder.len() + 1..].to_owned();
        if !name.contains('/') {
            let text = files::read(&path).unwrap();
            programs.push(Program { folder: format!("{ROOT}/{folder}"), name, text });
        }
    }
    assert!(programs.len() > 10);
    programs
}

impl Program {
    fn comments(&self, key: &str) -> Vec<&str> {
        let start = format!("// test {key}: ");
        self.text.lines().filter_map(|line| line.strip_prefix(&start)).collect()
    }

    fn words(&self, key: &str) -> Vec<&str> {
        self.comments(key).into_iter().flat_map(|line| line.split(' ')).collect()
    }

    fn exec(&self) -> Output {
        let mut command = common::first_kernel();
        command.current_dir(&self.folder).args(["exec", &self.name]).args(self.words("flags"));
        command.arg("--").args(self.words("arguments")).output().unwrap()
    }

    fn result(&self, output: &Output) -> Value {
        let text = String::from_utf8_lossy(&output.stdout);
        let lines = Vec::from_iter(text.lines());
        json!({ "source": files::sha256(&self.text), "exit": output.status.code(), "output": lines })
    }
}

fn recorded() -> Value {
    serde_json::from_str(&files::read(RECORDED).unwrap()).unwrap()
}

#[test]
#[ignore = "needs clang"]
fn a_correct_program_prints_what_it_prints_on_a_gpu() {
    let recorded = recorded();
    let failure = |program: &Program| {
        let output = program.exec();
        let (ours, gpus) = (program.result(&output), &recorded["programs"][&program.name]);
        let stderr = String::from_utf8_lossy(&output.stderr);
        let reports = stderr.contains("error") || stderr.contains("warning");
        (ours != *gpus || reports).then(|| format!("== {}\n{ours}\n{gpus}\n{stderr}", program.name))
    };
    let failures: Vec<String> = all_in("programs").par_iter().filter_map(failure).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
#[ignore = "needs nvcc and a GPU"]
fn nvcc_and_a_gpu_give_what_is_recorded() {
    common::alone(|| {
        let version = xtask::command::stdout(Command::new("nvcc").arg("--version"));
        let (Some(version), Ok(driver)) = (version, Driver::find()) else {
            return common::say_skipped("whole programs on a GPU: this needs nvcc and a card");
        };
        let run = |program: &Program| {
            let folder = tempfile::tempdir().unwrap();
            let mut nvcc = Command::new("nvcc");
            nvcc.current_dir(&program.folder).args(["-arch=native", &program.name]);
            nvcc.args(program.words("flags")).arg("-o").arg(folder.path().join("program"));
            let (is_built, log) = common::outcome_of(&mut nvcc);
            assert!(is_built, "{}\n{log}", program.name);
            let mut built = Command::new(folder.path().join("program"));
            (
                program.name.clone(),
                program.result(&built.args(program.words("arguments")).output().unwrap()),
            )
        };
        let programs: BTreeMap<_, _> = all_in("programs").par_iter().map(run).collect();
        if std::env::var_os("UPDATE_EXPECT").is_some() {
            let nvcc = version.lines().find(|line| line.contains("release"));
            let all = json!({ "card": driver.cards[0].name, "nvcc": nvcc, "programs": programs });
            files::write(RECORDED, &format!("{all:#}\n")).unwrap();
        }
        assert_eq!(json!(programs), recorded()["programs"]);
    });
}

#[test]
#[ignore = "needs clang"]
fn a_mistake_is_named_by_file_and_line() {
    let failure = |program: &Program| {
        let output = program.exec();
        let report = String::from_utf8_lossy(&output.stderr);
        let exit = program.comments("exit").first().map_or(1, |code| code.parse().unwrap());
        let mut problems =
            Vec::from_iter(program.comments("says").into_iter().filter(|it| !report.contains(it)));
        problems
            .extend(program.comments("never says").into_iter().filter(|it| report.contains(it)));
        problems.extend((output.status.code() != Some(exit)).then_some("the exit code"));
        for (index, line) in program.text.lines().enumerate() {
            let place = format!("{}:{}", program.name, index + 1);
            // A line that is only near the mistake is quoted too, but has no mark under it.
            let mut below = report.lines().skip_while(|quoted| !quoted.ends_with(line)).skip(1);
            let is_marked =
                below.next().is_some_and(|marks| marks.contains("^^") || marks.contains("--"));
            problems.extend(
                (line.ends_with("// here") && !is_marked && !report.contains(&place))
                    .then_some(line),
            );
        }
        (!problems.is_empty()).then(|| format!("== {}: {problems:?}\n{report}", program.name))
    };
    let failures: Vec<String> = all_in("mistakes").par_iter().filter_map(failure).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
#[ignore = "needs clang"]
fn files_as_windows_saves_them_work_and_a_header_is_quoted() {
    let utf16 = |text: &str| {
        let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        Vec::from_iter(marked.encode_utf16().flat_map(u16::to_le_bytes))
    };
    let main = "#include \"größe.cuh\"\nint main() {\n    int* v;\n    cudaMalloc(&v, 8);\n    \
        fill<<<1, THREADS>>>(v);\n    return cudaDeviceSynchronize();\n}\n";
    let folder = Folder::with("my program.cu", utf16(main));
    folder.write(
        "app/include/größe.cuh",
        utf16("__global__ void fill(int* v) {\n    v[threadIdx.x] = 1;\n}\n"),
    );
    let exec = |threads| {
        let arguments = ["exec", "--profile", "my program.cu", "-Iapp/include", threads];
        outcome(&mut folder.run("first-kernel", &arguments))
    };
    let (code, text) = exec("-DTHREADS=3");
    assert_eq!(code, 1, "{text}");
    assert_has(
        &text,
        &["app/include/größe.cuh:2", "v[threadIdx.x] = 1;", "my program.cu:", "cudaMalloc(&v, 8);"],
    );
    let (code, text) = exec("-DTHREADS=2");
    assert_eq!(code, 0, "{text}");
    assert_has(&text, &["profile: `fill`"]);
}

#[test]
#[ignore = "needs clang"]
fn what_is_no_program_gets_a_reason() {
    let folder = Folder::with("kernel.cu", "__global__ void idle() {}\n");
    folder.write("half.cu", "int other();\nint main() { return other(); }\n");
    for (arguments, code, phrase) in [
        (&["kernel.cu"][..], 1, "`first-kernel run`"),
        (&["half.cu"], 1, "name each of the program's files"),
        (&["half.cu", "100"], 2, "after `--`"),
        (&["absent.cu"], 2, "cannot read absent.cu"),
        (&["no-such-command"], 2, "cannot run `no-such-command`"),
    ] {
        let (actual, text) = outcome(folder.run("first-kernel", &["exec"]).args(arguments));
        assert!(actual == code && text.contains(phrase), "{arguments:?}: {actual}\n{text}");
    }
}
