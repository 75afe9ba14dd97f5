//! The profile against Nsight Compute's counters, for the kernels' shipped PTX.

use common::{ROOT, built, first_kernel};
use serde_json::Value;

use super::{Answers, recorded};

const FILES: [&str; 6] = ["patterns", "costs", "transpose", "matmul", "matmul_fast", "sum"];

/// Each count of the profile, and Nsight Compute's name for it.
const METRICS: [(&str, &str); 4] = [
    ("global_load_sectors", "l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum"),
    ("global_store_sectors", "l1tex__t_sectors_pipe_lsu_mem_global_op_st.sum"),
    ("shared_load_conflicts", "l1tex__data_bank_conflicts_pipe_lsu_mem_shared_op_ld.sum"),
    ("shared_store_conflicts", "l1tex__data_bank_conflicts_pipe_lsu_mem_shared_op_st.sum"),
];

/// Where the hardware counts something else. docs/profile.md explains each.
const PARTINGS: &[&str] = &["digits_by_thread shared_store_conflicts"];

fn simulated(file: &str) -> Answers {
    let mut command = first_kernel();
    command.current_dir(ROOT).env("FIRST_KERNEL_DEVICE", "sim");
    command.args(["run", "--profile", "--json", &format!("kernels/{file}.cu")]);
    let report: Value = serde_json::from_slice(&command.output().unwrap().stdout).unwrap();
    assert_eq!(report["verdict"], "clean", "{report:#}");
    let mut answers = Answers::new();
    for kernel in report["profile"]["kernels"].as_array().unwrap() {
        let name = kernel["kernel"].as_str().unwrap();
        for (count, _) in METRICS {
            answers.insert(format!("{name} {count}"), kernel[count].to_string());
        }
    }
    answers
}

fn measured(file: &str) -> Answers {
    let mut ncu = assert_cmd::Command::new("ncu");
    ncu.current_dir(ROOT).args(["--clock-control", "none", "--csv", "--metrics"]);
    ncu.arg(METRICS.map(|(_, metric)| metric).join(","));
    ncu.arg(built("first-kernel")).args(["run", &format!("kernels/{file}.cu")]);
    let text = common::expect(&mut ncu, true, &[]);

    let mut rows = text.lines().filter_map(|line| {
        let inside = line.strip_prefix('"')?.strip_suffix('"')?;
        Some(Vec::from_iter(inside.split("\",\"")))
    });
    let header = rows.next().expect(&text);
    let column = |name: &str| header.iter().position(|title| *title == name).expect(name);
    let mut answers = Answers::new();
    for row in rows {
        let metric = row[column("Metric Name")];
        let (count, _) = METRICS.iter().find(|pair| pair.1 == metric).unwrap();
        let question = format!("{} {count}", row[column("Kernel Name")]);
        answers.insert(question, row[column("Metric Value")].replace(',', ""));
    }
    answers
}

#[test]
fn sectors_and_conflicts_are_those_that_a_gpu_counts() {
    let ours: Answers = FILES.into_iter().flat_map(simulated).collect();
    let theirs = match std::env::var_os("FIRST_KERNEL_RECORD") {
        Some(_) => recorded("counters", &FILES.into_iter().flat_map(measured).collect()),
        None => recorded("counters", &ours),
    };
    assert!(ours.len() >= 20 * METRICS.len());
    let mut surprises = Vec::new();
    for (question, count) in &ours {
        if (*count != theirs[question]) != PARTINGS.contains(&question.as_str()) {
            surprises.push(format!("{question}: {count}, and {} on a GPU", theirs[question]));
        }
    }
    assert!(surprises.is_empty(), "{surprises:#?}");
}
