//! The command as a reader or a script uses it.

use std::time::{Duration, Instant};

use assert_cmd::Command;
use common::{Folder, assert_has, first_kernel, outcome};
use rayon::prelude::*;
use serde_json::{Value, json};

const FILE: &str = "my größe.cu";
const SCALE: &str = "__global__ void scale(const float* in, float* out, float by, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = by * in[i];
}\n";

/// The folder must outlive the command.
fn command(file: impl AsRef<[u8]>) -> (Command, Folder) {
    let folder = Folder::with(FILE, file);
    (folder.run("first-kernel", &["run", FILE]), folder)
}

fn run(file: impl AsRef<[u8]>) -> (i32, String) {
    common::run_file(FILE, file, &[])
}

fn report(file: impl AsRef<[u8]>) -> Value {
    serde_json::from_slice(&command(file).0.arg("--json").output().unwrap().stdout).unwrap()
}

/// Runs the kernel from the first launch line that a message shows as help.
#[track_caller]
fn follow_the_help(message: &str, kernel: &str) {
    let help = message.split_once("help: ").expect(message).1;
    let shown = help.lines().find(|line| line.starts_with("    // launch:")).expect(message);
    let (code, text) = run(format!("{shown}\n{kernel}"));
    assert_eq!(code, 0, "{shown}\n{text}");
}

#[test]
#[ignore = "needs NVRTC"]
fn a_missing_line_gets_one_that_runs() {
    let kernels = [
        SCALE,
        "extern \"C\" __global__ void k() {}",
        "template <class T, int BLOCK, bool TWICE = false>
        __global__ void __launch_bounds__(64) k(const T* in, T* out) {
            __shared__ T cell[BLOCK]; cell[threadIdx.x] = in[threadIdx.x]; __syncthreads();
            out[blockIdx.x * BLOCK + threadIdx.x] = cell[BLOCK - 1 - threadIdx.x]; }",
        "extern \"C\" __global__ void k(const float* in, float* out, int width, int height) {
            int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
            if (x < width && y < height) out[x * height + y] = in[y * width + x]; }",
        "__global__ void k(const int* from, const double* in, double* out, bool twice, size_t n) {
            int i = blockIdx.x * blockDim.x + threadIdx.x; out[i] = in[from[i]] * (1 + twice); }",
        "struct Box { float2 corner; char tag; }; namespace a { __global__ void k(Box box, float4* out, void* spare) {
            extern __shared__ float cell[]; cell[threadIdx.x] = box.corner.x;
            out[blockIdx.x * blockDim.x + threadIdx.x].w = cell[threadIdx.x]; } }",
    ];
    kernels.par_iter().for_each(|kernel| {
        let (code, text) = run(kernel);
        assert_eq!(code, 2, "{text}");
        assert_has(&text, &["has no `// launch:` line"]);
        follow_the_help(&text, kernel);
    });
}

#[test]
#[ignore = "needs NVRTC"]
fn a_wrong_line_is_quoted_beside_one_that_runs() {
    let cases = [
        ("", 2, "no `<<<`"),
        ("scale<<1, 4>>(zeros(4), zeros(4), 2, 4)", 2, "no `<<<`"),
        ("scale<<<1, 4>>>(zeros(1,003), zeros(4), 2, 4)", 2, "write 1_000"),
        ("scale<<<1, 4>>>(zeros<Thing>(4), zeros(4), 2, 4)", 2, "`Thing` is no number"),
        ("scael<<<1, 4>>>(zeros(4), zeros(4), 2, 4)", 1, "the file has `scale`"),
        ("scale<<<1, 4>>>(zeros(4), zeros(4), 2)", 1, "got 3: nothing for `int n`"),
        ("scale<<<1, 1025>>>(zeros(4), zeros(4), 2, 4)", 1, "1 to 1024 threads in x"),
        ("scale<<<0, 4>>>(zeros(4), zeros(4), 2, 4)", 1, "this one has 0"),
        ("scale<<<1, 4, 1e5>>>(zeros(4), zeros(4), 2, 4)", 1, "bytes of shared memory"),
        ("scale<<<1, 4>>>(4, zeros(4), 2, 4)", 1, "for `const float* in`, give a buffer"),
        ("scale<<<1, 4>>>(zeros(4), zeros(4), zeros(4), 4)", 1, "for `float by`, give a number"),
        ("scale<<<1, 4>>>(zeros(4), zeros(4), 2, n)", 1, "not the name `n`"),
        ("scale<<<1, 4>>>(zeros(4), zeros(4), 4, 2.5)", 1, "for `int n`, 2.5 is not a whole"),
        ("scale<<<1, 4>>>(zeros(4), zeros(4), 2, 3e9)", 1, "to 2,147,483,647"),
        ("scale<<<1, 4>>>(zeros(4), zeros(4), 1e39, 4)", 1, "1e39 is too large"),
        ("scale<<<1, 4>>>(d_in, zeros(4), 2, 4)", 1, "no buffer is named `d_in`"),
        ("scale<<<1, 4>>>(a = zeros(4), a = zeros(4), 2, 4)", 1, "already named `a`"),
        ("scale<<<1, 4>>>(random(4, 3..3), zeros(4), 2, 4)", 1, "is empty"),
    ];
    cases.par_iter().for_each(|(line, exit, phrase)| {
        let (code, text) = run(format!("\n// launch: {line}\n{SCALE}"));
        assert_eq!(code, *exit, "{text}");
        assert_has(&text, &[phrase, "--> my größe.cu:2", format!("2 | // launch: {line}").trim()]);
        follow_the_help(&text, SCALE);
    });
}

#[test]
#[ignore = "needs NVRTC"]
fn a_wrong_line_for_a_template_gets_one_that_runs() {
    const FILL: &str = "template <class T, int N>
        __global__ void fill(T* out) { out[blockIdx.x * blockDim.x + threadIdx.x] = N; }";
    let names = ["fill", "fil", "fill<3>", "fil<int, 3>", "fill<int, 3"];
    names.par_iter().for_each(|name| {
        let (code, text) = run(format!("// launch: {name}<<<1, 4>>>(zeros(4))\n{FILL}"));
        assert_eq!(code, 1, "{text}");
        follow_the_help(&text, FILL);
    });
}

#[test]
#[ignore = "needs NVRTC"]
fn headers_may_include_each_other_but_not_share_a_name() {
    let (mut command, folder) = command(
        "// launch: k<<<1, 1>>>(output(1))\n#include \"a.h\"\n__global__ void k(int* out) { *out = B; }",
    );
    folder.write("a.h", "\u{feff}#pragma once\r\n#include \"more/b.h\"");
    folder.write("more/b.h", "#pragma once\n#include \"../a.h\"\n#define B 7");
    let (code, text) = outcome(&mut command);
    assert!(code == 0 && text.contains("sum 7"), "{text}");

    folder.write("more/a.h", "");
    folder.write("more/b.h", "#include \"a.h\"");
    let (code, text) = outcome(&mut command);
    assert!(code == 2 && text.contains("have one name"), "{text}");
}

#[test]
#[ignore = "needs NVRTC"]
fn what_is_too_large_is_refused_at_once() {
    let cases = [
        ("<<<1, 4>>>(random(6e7), random(6e7), 2, 4)", "256 MiB"),
        ("<<<1, 4>>>(zeros(1e30), zeros(4), 2, 4)", "256 MiB"),
        ("<<<1, 4>>>(zeros(1e18, 1e18), zeros(4), 2, 4)", "256 MiB"),
        ("<<<(2e9, 65535), 1024>>>(random(6e7), zeros(4), 2, 4)", "at most 67,108,864"),
    ];
    for (launch, phrase) in cases {
        let (mut command, _folder) = command(format!("// launch: scale{launch}\n{SCALE}"));
        let start = Instant::now();
        let (code, text) = outcome(command.env("FIRST_KERNEL_DEVICE", "sim"));
        assert!(code == 2 && start.elapsed() < Duration::from_secs(10), "{text}");
        assert_has(&text, &["too large", phrase]);
    }
}

#[test]
#[ignore = "needs NVRTC"]
fn a_file_gives_the_same_report_however_it_was_saved() {
    let plain =
        format!("// launch: scale<<<2, 4>>>(random(7), output(7), 0.5f, 7)\n// größe\n{SCALE}");
    let windows = format!("\u{feff}{}", plain.replace('\n', "\r\n"));
    let little: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let big: Vec<u8> = windows.encode_utf16().flat_map(u16::to_be_bytes).collect();
    let pasted = plain.replace(' ', "\u{a0}");
    let expected = report(&plain);
    assert_eq!(expected["verdict"], "clean");
    for saved in [windows.as_bytes(), &little, &big, pasted.as_bytes(), plain.trim_end().as_bytes()]
    {
        assert_eq!(report(saved), expected);
    }
}

#[test]
#[ignore = "needs NVRTC"]
fn the_json_has_the_documented_fields() {
    let found =
        report(format!("// launch: scale<<<1, 4>>>([1, NAN, 3], output(3), 2, 2)\n{SCALE}"));
    assert_eq!((&found["format"], &found["verdict"]), (&json!(1), &json!("mistake")));
    let launch = &found["launches"][0];
    assert_eq!((&launch["kernel"], &launch["checked"]), (&json!("scale"), &json!(true)));
    assert_eq!(launch["findings"][0]["kind"], "never-written");
    assert_has(launch["picture"].as_str().unwrap(), &["elements of `out`"]);
    // The digest is FNV-1a of the twelve bytes.
    let input = json!({
        "name": "in", "line": 1, "type": "float", "len": 3, "width": null, "unwritten": 0,
        "nans": 1, "min": 1.0, "max": 3.0, "sum": 4.0, "digest": "4026b9d3576fedc5",
        "values": [1.0, "NaN", 3.0],
    });
    assert_eq!(found["buffers"][0], input);
    assert_eq!(found["buffers"][1]["values"], json!([2.0, "NaN", null]));

    let refused = report("not C++");
    assert_eq!((&refused["verdict"], &refused["launches"]), (&json!("mistake"), &json!([])));
    assert_has(refused["error"].as_str().unwrap(), &["does not compile"]);
}

#[test]
#[ignore = "needs NVRTC"]
fn the_budget_is_the_readers_to_set() {
    let (mut command, _folder) = command(
        "// launch: k<<<1, 1>>>(zeros(1), 10_000)
        __global__ void k(volatile int* out, int n) { for (int i = 1; i <= n; i++) *out = i; }",
    );
    let (code, text) = outcome(command.env("FIRST_KERNEL_BUDGET", "1_000"));
    assert_ne!(code, 0, "{text}");
    assert_has(&text, &["FIRST_KERNEL_BUDGET"]);
    let (code, text) = outcome(command.env("FIRST_KERNEL_BUDGET", "1e7"));
    assert_eq!(code, 0, "{text}");
    assert_has(&text, &["sum 10000"]);
    let (code, text) = outcome(command.env("FIRST_KERNEL_BUDGET", "lots"));
    assert_eq!(code, 2, "{text}");
    assert_has(&text, &["it takes a number of instructions"]);
}

#[test]
fn what_cannot_be_run_exits_with_2() {
    let (mut without_nvrtc, _folder) = command(SCALE);
    without_nvrtc.env("FIRST_KERNEL_NVRTC", "none").env("FIRST_KERNEL_CLANG", "none");
    let of_path = |path| outcome(first_kernel().args(["run", path]));
    let cases = [
        (outcome(&mut without_nvrtc), "must be compiled"),
        (of_path("missing.cu"), "cannot read missing.cu"),
        (of_path("."), "it is not a file"),
        (run(Vec::from_iter(SCALE.encode_utf16().flat_map(u16::to_le_bytes))), "saved as UTF-16"),
        (run(vec![b' '; 2 << 20]), "over the limit of 1048576 bytes"),
        (run("// launch: k<<<1, 1>>>()\n".repeat(1001)), "over the limit of 1000 launch lines"),
    ];
    for ((code, text), phrase) in cases {
        assert!(code == 2 && text.contains(phrase), "{phrase}: {text}");
    }
}
