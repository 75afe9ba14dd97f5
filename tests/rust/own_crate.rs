//! Chapter 18's recipe: a crate away from the checkout builds its kernel in build.rs.

use common::{assert_has, root};
use xtask::files;

const FOLDER: &str = "tests/rust/own_crate";

#[test]
#[ignore = "needs rust-src, and builds a second workspace"]
fn a_build_script_compiles_the_kernel_and_notices_an_edit() {
    let project = tempfile::Builder::new().prefix("my project ").tempdir().unwrap();
    assert!(!project.path().starts_with(root()), "the temporary folder is inside the checkout");
    let write = |name: &str, text: &str| {
        let path = project.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    };
    let checkout = serde_json::to_string(root()).unwrap();
    for path in files::under(FOLDER, "") {
        write(
            &path[FOLDER.len() + 1..],
            &files::read(&path).unwrap().replace("\"../../..\"", &checkout),
        );
    }
    write("Cargo.lock", &files::read("Cargo.lock").unwrap());
    let run = || {
        let mut cargo = common::cargo();
        cargo.current_dir(&project).env("CARGO_TARGET_DIR", root().join("target/own-crate"));
        let output = cargo.args(["run", "--quiet"]).output().unwrap();
        String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned()
    };
    assert_has(&run(), &["[1, 4, 9, 16]"]);

    let kernel = files::read(&format!("{FOLDER}/kernels/square.rs")).unwrap();
    write("kernels/square.rs", &kernel.replace("*=", "+="));
    assert_has(&run(), &["[2, 4, 6, 8]"]);
    write("kernels/square.rs", &kernel.replace("*= *mine", "= 1.5"));
    assert_has(&run(), &["mismatched types", "--> kernels/square.rs:6:"]);
}
