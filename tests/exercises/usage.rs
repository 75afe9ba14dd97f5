//! The command as a reader or a teacher uses it.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use super::{exercises, read};
use common::{Folder, ROOT, expect, first_kernel, outcome};

fn check_guard(bytes: &[u8], succeeds: bool, phrases: &[&str]) {
    const FILE: &str = "my größe.cu";
    let folder = Folder::with(FILE, bytes);
    expect(&mut folder.run("first-kernel", &["check", "guard", "--file", FILE]), succeeds, phrases);
    assert_eq!((&*std::fs::read(folder.path(FILE)).unwrap(), folder.file_count()), (bytes, 1));
}

#[test]
#[ignore = "needs clang"]
fn a_failure_shows_its_case_line_and_picture() {
    let phrases = [
        "smallest case that fails: n = 1,",
        "--> my größe.cu:6",
        "block  thread",
        " X",
        "hint guard",
    ];
    check_guard(read("exercises/originals/guard.cu").as_bytes(), false, &phrases);
}

#[test]
#[ignore = "needs clang"]
fn a_changed_signature_is_explained() {
    let solution = read("exercises/solutions/guard.cu");
    check_guard(
        solution.replace("int n", "size_t n").as_bytes(),
        false,
        &["parameter 4 should be `int n`, not `size_t n`"],
    );
    check_guard(solution.replace("extern \"C\"", "").as_bytes(), false, &["C++ renames a kernel"]);
    check_guard(b"", false, &["no kernel named `vector_add`"]);
}

#[test]
#[ignore = "needs clang"]
fn a_file_passes_however_it_was_saved() {
    let windows =
        format!("\u{feff}// größe\n{}", read("exercises/solutions/guard.cu")).replace('\n', "\r\n");
    check_guard(windows.as_bytes(), true, &["is solved"]);
    check_guard(
        &windows.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
        true,
        &["is solved"],
    );
    check_guard(
        &[b"// gr\xf6\xdfe\n", read("exercises/solutions/guard.cu").as_bytes()].concat(),
        true,
        &["is solved"],
    );
    check_guard(&vec![b' '; 2 << 20], false, &["over the limit"]);
    check_guard(&[0x7f, b'E', 0, 0, 0xff, 1], false, &["NUL"]);
}

#[test]
#[ignore = "needs clang"]
fn progress_leads_to_the_first_unsolved() {
    let (exercises, folder) = (exercises(), Folder::default());
    for (exercise, from) in exercises.iter().zip(["solutions", "originals", "solutions"]) {
        folder.write(&exercise.file, read(&format!("exercises/{from}/{}", exercise.file)));
    }
    let phrases = [
        format!("[x] {}", exercises[0].name),
        format!("2 of {} solved", exercises.len()),
        format!("`{}` is not solved", exercises[1].name),
    ];
    expect(
        first_kernel().current_dir(ROOT).args(["check", "--folder"]).arg(folder.as_ref()),
        false,
        &phrases.each_ref().map(String::as_str),
    );
}

#[test]
#[ignore = "needs clang"]
fn watching_judges_each_save() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("guard.cu");
    std::fs::write(&file, read("exercises/originals/guard.cu")).unwrap();
    let mut command = Command::new(common::built("first-kernel"));
    let mut child = command
        .args(["check", "guard", "--watch", "--file"])
        .arg(&file)
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let (sender, receiver) = mpsc::channel();
    let lines = BufReader::new(child.stdout.take().unwrap()).lines();
    std::thread::spawn(move || lines.map_while(Result::ok).try_for_each(|line| sender.send(line)));
    let sees = |phrase| {
        std::iter::from_fn(|| receiver.recv_timeout(Duration::from_secs(60)).ok())
            .any(|line| line.contains(phrase))
    };
    let saw_failure = sees("is not solved yet");
    std::fs::remove_file(&file).unwrap();
    std::fs::write(&file, read("exercises/solutions/guard.cu")).unwrap();
    let saw_success = sees("`guard` is solved");
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(saw_failure && saw_success);
}

#[test]
#[ignore = "needs clang"]
fn a_warning_is_shown_once_and_fails_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("round_trip.rs");
    let warn = r#"eprintln!("warning: only the reader's own words\n");
        let same = first_kernel::lab::kernel(job.stream.context(), "extern \"C\" __global__ void same(int* out) { *out = blockDim.x; }")?;
        let mut flag = job.stream.alloc_zeros::<i32>(1)?;
        unsafe { same.launch_builder(&job.stream).arg(&mut flag).launch(one_thread_each(2, 2)) }?;
        let d_a ="#;
    let source = read("exercises/solutions/round_trip.rs").replace("let d_a =", warn);
    std::fs::write(&file, source).unwrap();
    let mut check = first_kernel();
    check.current_dir(ROOT).args(["check", "round_trip", "--file"]).arg(&file);
    let text = expect(&mut check, true, &["is solved"]);
    assert_eq!(text.matches("warning: ").count(), 1, "{text}");
    common::assert_has(&text, &["warning: two threads store one value"]);
    expect(check.arg("--json"), true, &["\"warnings\": [", "\"solved\": true"]);
}

#[test]
fn hints_come_one_at_a_time() {
    assert!(
        !expect(first_kernel().args(["hint", "guard"]), true, &["Hint 1 of 3", "hint guard 2"])
            .contains("Hint 2")
    );
    expect(first_kernel().args(["hint", "guard", "9"]), true, &["Hint 3 of 3", "last hint"]);
}

#[test]
fn what_cannot_be_judged_exits_with_2() {
    let cases: [(&[&str], &str); 4] = [
        (&["check", "gaurd"], "there is no exercise `gaurd`; there are "),
        (&["check", "guard", "--file", "missing.cu"], "there is no file missing.cu"),
        (&["check", "--folder", "missing"], "there is no folder missing"),
        (&["check", "guard"], "setup clang"),
    ];
    for (arguments, phrase) in cases {
        let (code, text) = outcome(
            first_kernel().current_dir(ROOT).env("FIRST_KERNEL_CLANG", "none").args(arguments),
        );
        assert!(code == 2 && text.contains(phrase), "{arguments:?}: {text}");
    }
}

#[test]
#[ignore = "needs clang"]
fn a_wrong_value_is_shown_with_its_inputs_and_what_was_printed() {
    let wrong = read("exercises/solutions/guard.cu")
        .replace("out[i] = a[i] + b[i];", "{ out[i] = a[i] - b[i]; printf(\"at %d\\n\", i); }");
    check_guard(
        wrong.as_bytes(),
        false,
        &[" a: ", " b: ", "should be: ", "The kernel printed:\nat 0"],
    );
}

#[test]
#[ignore = "needs clang"]
fn an_export_is_judged_by_its_code_and_not_by_its_marks() {
    let [guard, owners] =
        ["solutions/guard", "originals/owners"].map(|name| read(&format!("exercises/{name}.cu")));
    let work = serde_json::json!({ "format": 1, "work": {
        "exercise guard": { "solved": true, "passed": guard, "source": "a later draft" },
        "exercise owners": { "solved": true, "source": owners },
        "exercise reverse": { "hints": 2 },
    }});
    let folder = Folder::with("any name.json", format!("\u{feff}{work}"));
    let check = |file| folder.run("first-kernel", &["check", "--json", "--export", file]);
    let marks = common::json_of(&mut check("any name.json"));
    let reason = |name: &str| {
        let mark = marks["exercises"].as_array().unwrap().iter().find(|mark| mark["name"] == name);
        mark.unwrap()["failure"]["reason"].as_str()
    };
    assert_eq!((marks["solved"].as_u64(), reason("guard")), (Some(1), None));
    assert_eq!([reason("reverse"), reason("scan")], [Some("not-attempted"); 2]);
    assert!(reason("owners").is_some_and(|reason| reason != "not-attempted"));

    for (text, why) in [("{", "not JSON"), ("{}", "not a file of"), (r#"{"format":2}"#, "newer")] {
        folder.write("bad.json", text);
        let (code, said) = outcome(&mut check("bad.json"));
        assert!(code == 2 && said.contains(why), "{said}");
    }
}
