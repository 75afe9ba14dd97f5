//! What rustc refuses, and what happens when it is missing or cannot serve.

use common::{Folder, assert_has, expect};
use first_kernel::{compile_rust, compile_rust_with_modules};
use rayon::prelude::*;
use xtask::files;

use super::{first_kernel, run_file, run_in};

fn addition() -> String {
    files::read("kernels/rust/add.rs").unwrap() + "// Edited.\n"
}

#[test]
#[ignore = "needs rust-src"]
fn mistakes_that_do_not_compile_name_the_readers_file() {
    let cases = [
        ("mut out: Output<f32>", "out: &mut [f32]", "every thread would hold this `&mut`"),
        ("*sum = a[i] + b[i]", "out[0] = *sum", "cannot index into a value of type"),
        ("*sum = a[i]", "a[i] = *sum", "cannot assign to `a[_]`"),
        ("+ b[i]", "+ 0.5f64", "cannot add `f64` to `f32`"),
        ("let i =", "sync_threads(); let i =", "requires unsafe block"),
        ("let i =", "shared!(s: [u8; 4]); (*s)[0] = 1; let i =", "requires unsafe block"),
        ("b: &[f32]", "b: &[f32], _c: &[core::cell::Cell<u8>]", "cannot be shared between threads"),
        ("b: &[f32]", "b: &[f32], _c: &f32", "borrows only slices"),
        ("b: &[f32]", "b: &[f32], _c: *const f32", "take `&[T]`"),
        ("Output<f32>", "Output2d<f32>", "`#[rows_of(width)]`"),
        ("mut out: Output<f32>", "#[rows_of(w)] mut out: Output2d<f32>", "has this name"),
        ("fn vector_add(", "fn vector_add<T>(", "cannot be generic"),
        ("Output<f32>) {", "Output<f32>) -> () {", "returns nothing"),
        ("let i =", "println!(\"hi\"); let i =", "prints with `print_line!`"),
        ("let i =", "print_line!(\"{}\", \"text\"); let i =", "only numbers and `bool`s"),
        ("let i =", "print_line!(\"{} {\"); let i =", "more `{}` than values"),
        ("let i =", "print_line!(\"{:x}\", 1); let i =", "only a width and a precision"),
        ("let i =", "let v = vec![1]; let i =", "no `std` and no heap"),
        ("use first_kernel_device::*;", "", "begins with `use first_kernel_device::*;`"),
        ("use first", "mod absent;\nuse first", "file not found for module `absent`"),
        ("use first", "mod absent;\nuse first", "modules lie beside it"),
        ("*sum = a[i] + b[i]", "out[1] = *sum", "= out.mine()"),
        ("let i =", "shared!(s: [u8; 4]); s[0] = 1; let i =", "write `(*name)[i]`"),
    ];
    cases.par_iter().for_each(|(old, new, phrase)| {
        let (code, text) = run_file(addition().replacen(old, new, 1), &[]);
        assert_eq!(code, 1, "{new}: {text}");
        assert_has(&text, &["mine.rs does not compile", "--> mine.rs:", phrase]);
        assert!(!text.contains("__reader"), "{text}");
    });
}

#[test]
#[ignore = "needs rust-src"]
fn a_file_works_however_it_was_saved_and_warnings_come_through() {
    let windows = format!("\u{feff}{}", addition().replace('\n', "\r\n"));
    let utf16 = Vec::from_iter(windows.encode_utf16().flat_map(u16::to_le_bytes));
    for saved in [windows.as_bytes(), &utf16] {
        let (code, text) = run_file(saved, &[]);
        assert!(code == 0 && text.contains("sum 90.0") && !text.contains("warning"), "{text}");
    }
    let (code, text) = run_file(addition().replacen("+ b[i]", "* 3.0", 1), &[]);
    assert_eq!(code, 0, "{text}");
    assert_has(&text, &["sum 135.0", "warning: unused variable: `b`", "--> mine.rs:9:"]);
}

#[test]
#[ignore = "needs rust-src"]
fn a_modules_line_is_named_in_its_own_file() {
    let read = |name| files::read(&format!("kernels/rust/{name}.rs")).unwrap();
    let folder = Folder::with("mine.rs", read("bounce"));
    for (new, phrase) in [("assert!(seconds > 1.0);", "panics"), ("seconds.fly();", "no method")] {
        folder.write("ball.rs", read("ball").replace("ball.speed -= 9.81 * seconds;", new));
        assert_has(&run_in(&folder, &[]).1, &["--> ball.rs:13:", new, phrase]);
    }
}

#[test]
#[ignore = "needs rust-src"]
fn what_cannot_be_run_is_refused_in_rusts_words() {
    let with_enum = addition() + "#[derive(Clone, Copy)] enum Shape { _Dot, _Line(f32) }";
    let with_parameter = |parameter, argument| {
        let source = with_enum.replacen("(a: &", &format!("({parameter}, a: &"), 1);
        source.replacen(">>>(", &format!(">>>({argument}, "), 1)
    };
    let aliased = addition().replacen("counting(10), output(10)", "x = counting(10), x", 1);
    let cases = [
        (with_parameter("_shapes: &[Shape]", "zeros(4)"), "anything but plain numbers"),
        (with_parameter("_shape: Shape", "{1, 2}"), "anything but plain numbers"),
        (aliased, "cannot be both `b: &[f32]` and `out: Output<f32>`"),
        (addition().replacen("+ b[i]", "+ (b[i] as u128 / 3) as f32", 1), "go through 64 bits"),
    ];
    cases.par_iter().for_each(|(source, phrase)| {
        let (code, text) = run_file(source, &[]);
        assert!(code != 0 && !text.contains("float4"), "{text}");
        assert_has(&text, &[phrase]);
    });
    let read_twice = addition().replacen("counting(10), counting(10)", "x = counting(10), x", 1);
    assert_eq!(run_file(read_twice, &[]).0, 0);
}

#[test]
#[ignore = "needs rust-src"]
fn a_type_has_the_layout_that_rustc_gave_it() {
    let source = "// launch: k<<<1, 1>>>([1, 2.5, 3], {4, 5}, zeros(1), output(1))
        use core::sync::atomic::{AtomicU32, Ordering::Relaxed};
        use first_kernel_device::*;
        #[derive(Clone, Copy)] struct Reordered { a: u8, b: f32, c: u8 }
        type Counter = AtomicU32;
        #[kernel] fn k(all: &[Reordered], pair: [u16; 1 + 1], counts: &[Counter], mut out: Output<f32>) {
            counts[0].fetch_add(u32::from(pair[0] * pair[1]), Relaxed);
            *out.mine().unwrap() = f32::from(all[0].a) * 100.0 + all[0].b * 10.0 + f32::from(all[0].c);
        }";
    let (code, text) = run_file(source, &[]);
    assert_eq!(code, 0, "{text}");
    assert_has(&text, &["1 × Counter, from 20 to 20", "sum 128.0"]);

    let module =
        first_kernel_sim::Module::parse(&compile_rust("k.rs", source).unwrap().to_src()).unwrap();
    let is_written = |one: &first_kernel_sim::Parameter| {
        one.declared.as_ref().unwrap().rust.as_ref().unwrap().is_written
    };
    let written = Vec::from_iter(module.kernels()[0].parameters.iter().map(is_written));
    assert_eq!(written, [false, false, true, true]);
}

#[test]
#[ignore = "needs rust-src"]
fn a_toolchain_file_in_the_temporary_folder_is_not_obeyed() {
    let temporary = Folder::with("rust-toolchain.toml", "not TOML");
    let mut doctor = first_kernel();
    doctor.arg("doctor").env("TMPDIR", temporary.as_ref()).env_remove("RUSTUP_TOOLCHAIN");
    expect(&mut doctor, true, &["builds Rust kernels"]);
}

#[test]
fn modules_are_found_however_they_are_laid_out() {
    let source = "mod a; pub mod b;\n// mod c;\n#[allow(unused)] mod d; // mod e;\nmod f {}";
    assert_eq!(first_kernel_rustc::modules_of(source), ["a", "b", "d"]);
}

#[test]
fn a_bad_modules_name_or_an_oversized_source_is_refused() {
    for name in ["", "ball.rs", "../ball"] {
        let error = compile_rust_with_modules("k.rs", "", &[(name, "")]).unwrap_err();
        assert_has(&error.to_string(), &["is no module's name"]);
    }
    let error = compile_rust("k.rs", &" ".repeat((1 << 20) + 1)).unwrap_err();
    assert_has(&error.to_string(), &["over the limit"]);
}

#[test]
#[ignore = "needs rust-src"]
fn unstable_rust_is_unlocked_for_the_child_alone() {
    let before = std::env::var_os("RUSTC_BOOTSTRAP");
    expect(first_kernel().arg("doctor"), true, &["builds Rust kernels"]);
    assert_has(&compile_rust("k.rs", &addition()).unwrap().to_src(), &[".entry vector_add("]);
    assert_eq!(std::env::var_os("RUSTC_BOOTSTRAP"), before);
}

#[test]
fn an_edited_kernel_asks_for_the_set_up() {
    let folder = Folder::with("mine.rs", addition());
    let mut run = folder.run("first-kernel", &["run", "mine.rs"]);
    run.env("FIRST_KERNEL_CACHE", folder.path("cache"));
    let (code, text) = common::outcome(&mut run);
    assert_eq!(code, 2);
    assert_has(&text, &["mine.rs is new or edited", "is not set up for kernels", "setup rust"]);
    let text = expect(run.env("RUSTC", "no-such-rustc"), false, &["`no-such-rustc` cannot be run"]);
    assert!(!text.contains("setup rust"), "{text}");
}

#[test]
#[cfg(unix)]
fn a_compiler_that_cannot_serve_gets_a_clear_message_and_leaves_nothing() {
    use std::os::unix::fs::PermissionsExt;

    let folder = tempfile::tempdir().unwrap();
    let (rustc, cache) = (folder.path().join("rustc"), folder.path().join("cache"));
    std::fs::create_dir_all(folder.path().join("with/lib/rustlib/src/rust/library/core")).unwrap();
    let cases = [
        ("1.80.0", "with", "rustc 1.80.0 cannot build kernels", "cannot build kernels"),
        ("1.999.0", "with", "rustc 1.999.0 cannot build kernels", "not set up"),
        ("1.999.0", "without", "rustup component add rust-src", "not set up"),
    ];
    for (version, sysroot, from_set_up, from_doctor) in cases {
        let sysroot = folder.path().join(sysroot);
        let script = format!(
            "#!/bin/sh\ncase $1 in -vV) echo rustc {version};; --print=sysroot) echo '{}';; *) exit 1;; esac\n",
            sysroot.display()
        );
        std::fs::write(&rustc, script).unwrap();
        std::fs::set_permissions(&rustc, PermissionsExt::from_mode(0o755)).unwrap();
        let command = || {
            let mut command = common::first_kernel();
            command.env("RUSTC", &rustc).env("RUSTUP", "false").env("FIRST_KERNEL_CACHE", &cache);
            command
        };
        expect(command().args(["setup", "rust"]), false, &[from_set_up]);
        expect(command().arg("doctor"), true, &[from_doctor, "the book's own Rust kernels run"]);
        assert_eq!(std::fs::read_dir(cache.join("tools")).map_or(0, Iterator::count), 0);
    }
}
