//! `file("…")` and `--save`. NumPy and Pillow wrote the files in `data/`.

use std::fs;

use common::{Folder, assert_has, json_of, outcome, root};
use serde_json::json;

/// The source is in `work/`, beside the data, and the command runs in the folder above.
fn folder(element: &str, comments: &str) -> Folder {
    let source = format!(
        "#include <cuda_bf16.h>\n#include <cuda_fp16.h>\nstruct Mixed {{ float x; int n; }};\n\
         __global__ void k({element}* a) {{}}\n{comments}\n"
    );
    let folder = Folder::with("work/k.cu", source);
    for entry in fs::read_dir(root().join("tests/run/data")).unwrap().map(Result::unwrap) {
        let name = format!("work/{}", entry.file_name().display());
        folder.write(&name, fs::read(entry.path()).unwrap());
    }
    folder
}

fn with_argument(element: &str, argument: &str) -> Folder {
    folder(element, &format!("// launch: k<<<1, 1>>>({argument})"))
}

fn run(folder: &Folder, flags: &[&str]) -> (i32, String) {
    outcome(folder.run("first-kernel", &["run", "work/k.cu"]).args(flags))
}

#[test]
#[ignore = "needs NVRTC"]
fn a_file_gives_its_numbers_and_its_rows() {
    let quarters = json!([0.0, 0.25, 0.5, 0.75, 1.0, 1.25]);
    let colours = json!([255, 0, 0, 0, 255, 0, 0, 0, 255, 10, 20, 30]);
    for (element, argument, values, width) in [
        ("float", r#"file("floats.npy")"#, &quarters, json!(3)),
        ("float3", r#"file("floats.npy")"#, &quarters, json!(null)),
        ("void", r#"file<double>("doubles.npy")"#, &quarters, json!(3)),
        ("__half", r#"file("halves.npy")"#, &quarters, json!(3)),
        ("__nv_bfloat16", r#"file("floats.npy")"#, &quarters, json!(3)),
        ("uchar3", r#"file("colour.png")"#, &colours, json!(2)),
        ("unsigned char", r#"file<uchar3>("palette.png")"#, &colours, json!(2)),
        ("int", r#"file<int>("colour.png")"#, &json!([76, 150, 29, 18]), json!(2)),
        ("float", r#"file("grey.png")"#, &json!([0.0, 0.2, 0.4, 1.0]), json!(2)),
        ("unsigned char", r#"file("grey_as_rgba.png")"#, &json!([0, 51, 102, 255]), json!(2)),
        ("unsigned char", r#"file("grey_16_bits.png")"#, &json!([0, 51, 102, 255]), json!(2)),
        (
            "unsigned short",
            r#"file("grey_16_bits.png")"#,
            &json!([0, 13107, 26214, 65535]),
            json!(2),
        ),
        (
            "uchar4",
            r#"file("grey.png")"#,
            &json!([0, 0, 0, 255, 51, 51, 51, 255, 102, 102, 102, 255, 255, 255, 255, 255]),
            json!(2),
        ),
    ] {
        let folder = with_argument(element, argument);
        let report = json_of(&mut folder.run("first-kernel", &["run", "work/k.cu", "--json"]));
        let buffer = &report["buffers"][0];
        assert_eq!((&buffer["values"], &buffer["width"]), (values, &width), "{argument}: {report}");
    }
}

#[test]
#[ignore = "needs NVRTC"]
fn a_file_that_does_not_fit_is_refused_with_the_cause() {
    for (element, name, code, cause) in [
        ("float", "doubles.npy", 1, "holds `float64`, and `float` needs `float32`"),
        ("float4", "floats.npy", 1, "the shape [2, 3], and each `float4` needs 4 numbers"),
        ("Mixed", "floats.npy", 1, "numbers of several types"),
        ("float", "colour.png", 1, "has colour"),
        ("float2", "grey.png", 1, "1, 3 or 4 numbers"),
        ("signed char", "grey.png", 1, "from -128 to 127"),
        ("float", "fortran.npy", 2, "Fortran order"),
        ("float", "big_endian.npy", 2, "big-endian"),
        ("float", "records.npy", 2, "records"),
        ("float", "complex.npy", 2, "no type for its `<c8`"),
        ("float", "empty.npy", 2, "holds no numbers"),
        ("float", "cut.npy", 2, "needs 24 bytes, and it has 23"),
        ("float", "text.npy", 2, "is no .npy file"),
        ("float", "nested.npy", 2, "is no .npy file"),
        ("float", "cut.png", 2, "damaged"),
        ("float", "absent.npy", 2, "cannot read absent.npy"),
        ("float", "photo.jpg", 2, "ends in .npy or .png"),
    ] {
        let folder = with_argument(element, &format!("file({name:?})"));
        let bytes = |name: &str| fs::read(folder.path(name)).unwrap();
        folder.write("work/cut.npy", bytes("work/floats.npy").split_last().unwrap().1);
        folder.write("work/cut.png", &bytes("work/grey.png")[..45]);
        folder
            .write("work/nested.npy", [b"\x93NUMPY\x01\x00\xff\xff", &[b'{'; 0xffff][..]].concat());
        folder.write("work/text.npy", "1, 2, 3, 4, 5, 6");
        let (found, text) = run(&folder, &[]);
        assert_eq!(found, code, "{text}");
        assert_has(&text, &[cause, "k.cu:5"]);
        assert!(!text.contains("a line like this"), "{text}");
    }
}

#[test]
#[ignore = "needs NVRTC"]
fn a_buffer_is_compared_with_a_file_of_any_type() {
    for (buffer, name, code, phrase) in [
        ("[[0, 0.25, 0.5], [0.75, 1, 1.25]]", "doubles.npy", 0, "comment holds"),
        ("[0, 0.25, 0.5, 0.75, 1, 1.25]", "halves.npy", 0, "comment holds"),
        ("[[0, 0.2], [0.4, 1]]", "grey.png", 0, "comment holds"),
        (
            "[[0, 0.25, 0.5], [9, 1, 1.25]]",
            "doubles.npy",
            1,
            "column 0) is 9.0, and should be 0.75",
        ),
        ("zeros(2, 3)", "floats.npy", 2, "has rows of 2, and floats.npy has rows of 3"),
        ("zeros(5)", "floats.npy", 2, "the other side has 6"),
    ] {
        let comments = format!("// launch: k<<<1, 1>>>({buffer})\n// expect: a == file({name:?})");
        let (found, text) = run(&folder("float", &comments), &[]);
        assert_eq!(found, code, "{text}");
        assert_has(&text, &[phrase]);
    }
}

#[test]
#[ignore = "needs NVRTC"]
fn what_is_saved_loads_unchanged() {
    for (element, argument, name) in [
        ("float", "random(5, 3, -1..1)", "saved.npy"),
        ("int3", "random(5, 3, -9..9)", "saved.npy"),
        ("__nv_bfloat16", "random(7)", "saved.npy"),
        ("bool", "random(7)", "saved.npy"),
        ("size_t", "counting(7)", "saved.npy"),
        ("uchar4", "random(5, 3)", "saved.PNG"),
        ("float", r#"file("grey.png")"#, "saved.png"),
    ] {
        let folder = with_argument(element, argument);
        let buffer = |flags: &[&str]| {
            let mut command = folder.run("first-kernel", &["run", "work/k.cu", "--json"]);
            json_of(command.args(flags))["buffers"][0].take()
        };
        let before = buffer(&["--save", &format!("a=work/{name}")]);
        folder.write(
            "work/k.cu",
            folder.read("work/k.cu").replace(argument, &format!("file({name:?})")),
        );
        assert!(before["digest"].is_string());
        assert_eq!(buffer(&[]), before);
    }
}

#[test]
#[ignore = "needs NVRTC"]
fn a_picture_is_scaled_to_hold_its_numbers() {
    let folder = with_argument("float", "[[-1, 0], [2, 4]]");
    assert_has(&run(&folder, &["--save", "a=a.png"]).1, &["-1 as black and 4 as white"]);
    let file = std::io::Cursor::new(fs::read(folder.path("a.png")).unwrap());
    let mut levels = [0; 4];
    png::Decoder::new(file).read_info().unwrap().next_frame(&mut levels).unwrap();
    assert_eq!(levels, [0, 51, 153, 255]);
}

#[test]
#[ignore = "needs NVRTC"]
fn a_save_that_cannot_be_made_changes_no_file() {
    for (element, argument, save, code, cause) in [
        ("float", "zeros(4)", "b=b.npy", 2, "no such buffer"),
        ("float", "zeros(4)", "a=a.png", 2, "it has no rows"),
        ("float", "zeros(4)", "a=a.txt", 2, "ends in .npy or .png"),
        ("float", "zeros(4)", "a.npy", 2, "like `out=result.npy`"),
        ("Mixed", "zeros(4)", "a=a.npy", 2, "several types"),
        ("float", "output(4)", "a=a.npy", 1, "Nothing was saved"),
    ] {
        let folder = with_argument(element, argument);
        folder.write("kept.npy", "earlier");
        let (found, text) = run(&folder, &["--save", "a=kept.npy", "--save", save]);
        assert_eq!((found, folder.read("kept.npy").as_str()), (code, "earlier"), "{text}");
        assert_has(&text, &[cause]);
    }
}

#[test]
#[ignore = "needs NVRTC"]
fn a_wrong_value_is_saved_only_after_the_last_launch() {
    let failing = "// launch: k<<<1, 1>>>(a = zeros(2))\n// expect: a == 1\n";
    for (later, is_saved) in [("", true), ("// launch: k<<<1, 1>>>(a)", false)] {
        let folder = folder("float", &format!("{failing}{later}"));
        let (code, text) = run(&folder, &["--save", "a=a.npy"]);
        assert_eq!((code, folder.path("a.npy").exists()), (1, is_saved), "{text}");
    }
}
