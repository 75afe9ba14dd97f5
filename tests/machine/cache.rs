//! `setup` against a stand-in for pip, so that nothing is downloaded.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use assert_cmd::Command;
use rayon::prelude::*;

use common::{example, expect, first_kernel, say_skipped};

const FAKE_PYTHON: &str = r#"#!/bin/sh
[ "$3" = --version ] && exit 0
[ -n "$FULL" ] && printf 'Traceback\nOSError: No space left\n' >&2 && exit 2
while [ "$1" != --target ]; do shift; done
case "$3" in nvidia-cuda-nvrtc*) ;; *)
    [ -n "$NO_HEADERS" ] && exit 1
    cd "$2" && PATH=/bin:/usr/bin
    mkdir -p nvidia/cuda_runtime/include nvidia/cuda_cccl/include/cub nvidia/cu13/include/crt
    touch nvidia/cuda_runtime/include/cuda_fp16.h nvidia/cuda_cccl/include/cub/cub.cuh nvidia/cu13/include/crt/mma.h
    exit
esac
echo half > "$2/libnvrtc.so.12"
[ -n "$INTERRUPT" ] && kill -9 "$PPID" && exit 1
echo whole > "$2/libnvrtc.so.12"
"#;

fn setup(home: &Path) -> Command {
    let mut command = first_kernel();
    command
        .args(["setup", "nvrtc"])
        .env("PATH", home)
        .env("FIRST_KERNEL_CACHE", home.join("shared cache/not yet made"));
    command
}

fn fake_python(home: &Path) -> PathBuf {
    // Written by another process: a file that one of our threads holds open cannot be run.
    let python = home.join("python3");
    Command::new("tee").arg(&python).write_stdin(FAKE_PYTHON).assert().success();
    fs::set_permissions(&python, fs::Permissions::from_mode(0o755)).unwrap();
    python
}

fn installed(text: &str) -> String {
    fs::read_to_string(text.lines().find_map(|line| line.strip_prefix("NVRTC is ready: ")).unwrap())
        .unwrap()
}

#[test]
fn interrupted_and_simultaneous_installs_do_no_harm() {
    if cfg!(target_os = "macos") {
        return say_skipped("there is no NVRTC for macOS");
    }
    let home = tempfile::tempdir().unwrap();
    expect(&mut setup(home.path()), false, &["needs Python 3 with pip"]);
    let python = fake_python(home.path());

    setup(home.path()).env("INTERRUPT", "1").assert().interrupted();
    (0..8).into_par_iter().for_each(|_| {
        assert_eq!(installed(&expect(&mut setup(home.path()), true, &[])), "whole\n")
    });

    fs::remove_file(python).unwrap();
    assert!(!expect(&mut setup(home.path()), true, &["NVRTC is ready"]).contains("Installing"));
}

#[test]
fn a_cache_with_nvrtc_alone_gains_the_headers() {
    if cfg!(target_os = "macos") {
        return say_skipped("there is no NVRTC for macOS");
    }
    let home = tempfile::tempdir().unwrap();
    fake_python(home.path());
    expect(setup(home.path()).env("NO_HEADERS", "1"), false, &["NVRTC is installed", "headers"]);
    let text = expect(&mut setup(home.path()), true, &["Installing nvidia-cuda-cccl", "is ready"]);
    assert!(!text.contains("Installing nvidia-cuda-nvrtc"), "{text}");
}

#[test]
fn a_full_or_unwritable_cache_is_named() {
    let home = tempfile::tempdir().unwrap();
    fake_python(home.path());
    let text = expect(setup(home.path()).env("FULL", "1"), false, &["No space left", "free space"]);
    assert!(!text.contains("Traceback"), "{text}");
    let mut doctor = first_kernel();
    let (_, text) =
        common::outcome(doctor.arg("doctor").env("FIRST_KERNEL_CACHE", "/dev/null/cache"));
    common::assert_has(&text, &["note    cache      cannot write to"]);
}

#[test]
fn programs_need_no_cache_and_can_start_together() {
    // Nobody can create a folder below a device file, not even root.
    let unusable = "/dev/null/cache";
    (0..8).into_par_iter().for_each(|_| {
        expect(
            example("vector_add").args(["--size", "1003"]).env("FIRST_KERNEL_CACHE", unusable),
            true,
            &["results match"],
        );
    });
    if !cfg!(target_os = "macos") {
        expect(
            first_kernel().args(["setup", "nvrtc"]).env("FIRST_KERNEL_CACHE", unusable),
            false,
            &["cannot write to /dev/null/cache", "FIRST_KERNEL_CACHE"],
        );
    }
}
