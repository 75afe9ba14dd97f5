//! A picture holds the point of its report.

use common::{assert_has, run_file};

fn run(launch: &str, body: &str, flags: &[&str]) -> String {
    let source = format!(
        "// launch: k<<<{launch})\n__global__ void k(const float* in, float* out, int n) {{\n\
         int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;\n{body}\n}}"
    );
    run_file("k.cu", source, flags).1
}

/// How many rows of the pictures hold `mark`.
fn rows_with(text: &str, mark: &str) -> usize {
    let is_row = |line: &&str| line.trim_start().starts_with(|first: char| first.is_ascii_digit());
    let rows = text.lines().filter(is_row).filter(|line| !line.contains(';'));
    rows.filter(|row| row.split_whitespace().any(|word| word == mark)).count()
}

#[test]
#[ignore = "needs NVRTC"]
fn every_thread_that_makes_the_mistake_is_marked() {
    let small = "1, 8>>>(counting(8), output(8), 5";
    let unwritten =
        "__shared__ float s[8]; if (t < n) s[t] = in[t]; __syncthreads(); out[t] = s[t];";
    let text = run(small, unwritten, &[]);
    assert_eq!(rows_with(&text, "?"), 3, "{text}");
    let text = run("2, 4>>>(counting(8), zeros(1), 8", "out[0] += in[i];", &[]);
    assert_eq!(rows_with(&text, "!"), 8, "{text}");
}

#[test]
#[ignore = "needs NVRTC"]
fn the_window_holds_the_gap_or_a_write_and_can_be_moved() {
    let text = run("1, 256>>>(counting(300), output(300), 300", "out[i] = in[i];", &[]);
    assert_has(&text, &["never written: 256 to 299", " 255 256 "]);
    assert!(rows_with(&text, "W") > 0, "{text}");

    let launch = "4, 256>>>(counting(1024), zeros(1024), 1024";
    let text = run(launch, "if (i > 700) out[i] = in[i];", &[]);
    assert!(rows_with(&text, "W") > 0, "{text}");
    let text = run(launch, "out[i] = in[i];", &["--picture-from", "515"]);
    assert_has(&text, &[" 515 516 "]);
}

#[test]
#[ignore = "needs NVRTC"]
fn a_launch_whose_threads_all_work_has_no_map() {
    let launch = "(4, 4), (16, 16)>>>(zeros(1), zeros(4096), 64";
    let body = "int y = blockIdx.y * 16 + threadIdx.y; if (i < LIMIT) out[y * n + i] = 1;";
    let has_map = |limit| run(launch, &body.replace("LIMIT", limit), &[]).contains("########");
    assert_eq!((has_map("64"), has_map("60")), (false, true));
}
