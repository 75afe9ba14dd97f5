//! Chapter 22's recipe: a crate away from the checkout builds its kernel in build.rs.

use common::assert_has;

#[test]
#[ignore = "needs rust-src, and builds a second workspace"]
fn a_build_script_compiles_the_kernel_and_notices_an_edit() {
    let project = common::project_from("tests/rust/own_crate", "../../..");
    let run = |kernel: &str| {
        project.write("kernels/square.rs", kernel);
        let mut cargo = common::nested_cargo("run");
        common::outcome_of(cargo.current_dir(&project)).1
    };
    let kernel = include_str!("own_crate/kernels/square.rs");
    assert_has(&run(kernel), &["[1, 4, 9, 16]"]);
    assert_has(&run(&kernel.replace("*=", "+=")), &["[2, 4, 6, 8]"]);
    let error = run(&kernel.replace("*= *mine", "= 1.5"));
    assert_has(&error, &["mismatched types", "--> kernels/square.rs:6:"]);
}
