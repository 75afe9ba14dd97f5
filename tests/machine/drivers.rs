//! Each way that a driver or NVRTC can be missing or wrong is told apart, and has its fix.
//!
//! A real driver's `libcuda.so` would be found past a fake `libcuda.so.1`, so some tests need none.

use std::path::Path;

use assert_cmd::Command;
use first_kernel_tools as tools;

use super::fakes::libraries;
use common::{example, expect, first_kernel, without_a_driver};

const DRIVER: &str = "libcuda.so.1";
const RIGHT: &str = "every sum is right";

fn with(mut command: Command, libraries: &(impl AsRef<Path> + ?Sized)) -> Command {
    command
        .env("LD_LIBRARY_PATH", libraries.as_ref())
        .env("FIRST_KERNEL_DEVICE", "auto")
        .env_remove("CUDA_VISIBLE_DEVICES");
    command
}

fn doctor(libraries: &(impl AsRef<Path> + ?Sized)) -> Command {
    let mut command = with(first_kernel(), libraries);
    command.arg("doctor");
    command
}

#[test]
fn an_unusable_driver_is_named_and_the_simulator_takes_over() {
    let cases = [
        (vec![(DRIVER, "no device")], "the NVIDIA driver finds no GPU", "nvidia-smi"),
        (vec![(DRIVER, "stub")], "toolkit's stub", "grep -v stubs"),
        (vec![(DRIVER, "fine"), ("libcuda.so", "stub")], "toolkit's stub", "grep -v stubs"),
        (vec![(DRIVER, "old")], "supports only CUDA 11.4, and 12.0 is needed", "525"),
        (vec![(DRIVER, "mismatch")], "CUDA error 803", "restart the computer"),
        // A driver's package installs both names, and the simulator needs the shorter one.
        (vec![(DRIVER, "no device"), ("libcuda.so", "no device")], "finds no GPU", "nvidia-smi"),
    ];
    for (files, reason, fix) in cases {
        let folder = libraries(&files);
        let mut add = with(example("vector_add"), &folder);
        expect(&mut add, true, &["using the simulator, because", reason, "results match"]);
        expect(add.env("FIRST_KERNEL_DEVICE", "gpu"), false, &[reason, fix]);
        expect(&mut doctor(&folder), reason.contains("no GPU"), &[reason, fix, RIGHT]);
    }
}

#[test]
fn the_simulator_can_be_asked_for_beside_a_working_driver() {
    let folder = libraries(&[(DRIVER, "fine"), ("libcuda.so", "fine")]);
    let mut doctor = doctor(&folder);
    doctor.env("FIRST_KERNEL_DEVICE", "sim").env("FIRST_KERNEL_NVRTC", "none");
    expect(&mut doctor, true, &["Fake GPU", "will use the simulator", RIGHT]);
}

#[test]
fn a_hidden_gpu_is_told_from_a_missing_one() {
    let folder = libraries(&[(DRIVER, "no device")]);
    let phrases = ["CUDA_VISIBLE_DEVICES=\"\" hides every GPU", "unset CUDA_VISIBLE_DEVICES"];
    expect(doctor(&folder).env("CUDA_VISIBLE_DEVICES", ""), true, &phrases);
}

#[test]
fn no_driver_has_a_fix_for_linux_and_for_wsl() {
    without_a_driver(|| {
        let on_linux = ["no NVIDIA driver is installed", "ubuntu-drivers"];
        expect(doctor("").env_remove("WSL_DISTRO_NAME"), true, &on_linux);
        let on_wsl = ["in Windows, not in WSL", "LD_LIBRARY_PATH=/usr/lib/wsl/lib"];
        expect(doctor("").env("WSL_DISTRO_NAME", "Ubuntu"), true, &on_wsl);
        let stub = libraries(&[("libcuda.so", "stub")]);
        expect(&mut doctor(&stub), false, &["toolkit's stub", RIGHT]);
    });
}

#[test]
fn a_driver_with_only_its_versioned_name_is_used_and_its_limits_explained() {
    without_a_driver(|| {
        let phrases = [
            "Fake GPU, compute capability 8.1",
            "will use the GPU",
            "this card drives a display",
            "pinned memory were refused",
            "split the work",
        ];
        expect(&mut doctor(&libraries(&[(DRIVER, "fine")])), false, &phrases);
    });
}

#[test]
fn a_compiler_newer_than_the_driver_names_both() {
    without_a_driver(|| {
        let folder = libraries(&[(DRIVER, "fine"), ("libnvrtc.so.13", "fine")]);
        let phrases =
            ["NVRTC 13.1 is newer than the driver, which supports CUDA 12.2", "setup nvrtc"];
        expect(doctor(&folder).env("FIRST_KERNEL_NVRTC", folder.path()), false, &phrases);
    });
}

#[test]
fn a_missing_or_broken_compiler_does_not_stop_the_books_kernels() {
    const NVRTC: &str = "FIRST_KERNEL_NVRTC";
    let mut doctor = first_kernel();
    doctor.arg("doctor");
    expect(doctor.env(NVRTC, "none"), true, &["cargo xtask setup nvrtc", RIGHT]);
    expect(doctor.env(NVRTC, "/no/such/file"), false, &["is not a working NVRTC", RIGHT]);
    expect(example("vector_add").env(NVRTC, "none"), true, &["results match"]);
}

#[test]
#[ignore = "needs NVRTC 12 and 13"]
fn a_system_compiler_with_only_its_versioned_name_is_found() {
    without_a_driver(|| {
        let empty_cache = tempfile::tempdir().unwrap();
        for (tool, major) in [(tools::NVRTC, 12), (tools::NVRTC_13, 13)] {
            let library = first_kernel_nvrtc::install(&tool).unwrap();
            let version = format!("ok      NVRTC      {major}.");
            let phrases = [&version, library.file_name().unwrap().to_str().unwrap()];
            let mut command = doctor(library.parent().unwrap());
            expect(command.env("FIRST_KERNEL_CACHE", empty_cache.path()), true, &phrases);
        }
    });
}

#[test]
#[ignore = "needs NVRTC 13"]
fn the_newest_compiler_keeps_away_from_an_unusable_driver() {
    let compiler = first_kernel_nvrtc::install(&tools::NVRTC_13).unwrap();
    for files in [vec![(DRIVER, "fine"), ("libcuda.so", "stub")], vec![(DRIVER, "old")]] {
        let folder = libraries(&files);
        let phrases = ["ok      NVRTC      13.", RIGHT];
        expect(doctor(&folder).env("FIRST_KERNEL_NVRTC", &compiler), false, &phrases);
    }
}

#[test]
fn a_card_that_the_compiler_has_dropped_is_the_compilers_problem() {
    without_a_driver(|| {
        let folder = libraries(&[(DRIVER, "old card"), ("libnvrtc.so.13", "fine")]);
        let phrases = ["PROBLEM NVRTC", "whose compute capability is 6.1", "setup nvrtc"];
        expect(doctor(&folder).env("FIRST_KERNEL_NVRTC", folder.path()), false, &phrases);
    });
}
