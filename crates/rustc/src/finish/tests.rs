//! The passes on PTX as rustc writes it. `UPDATE_EXPECT=1 cargo test` writes the snapshot again.

use expect_test::expect_file;

use super::*;

const PATH: &str = "__reader/__kernel.rs";

/// What becomes of the statements of a kernel that is all on one line of the source.
pub fn finished_body(body: &str) -> Result<String, Error> {
    let module = format!(
        ".version 7.0\n.address_size 64\n.entry k() {{\n.loc 1 1 1 // {PATH}:1:1\n{body}\n}}"
    );
    Ok(finish(&module, "", &[PATH])?.split_once("1 1 0\n").unwrap().1.trim().into())
}

#[test]
fn every_pass_has_its_part_in_the_snapshot() {
    let finished = finish(include_str!("snapshots/rustc.ptx"), "", &[PATH]).unwrap();
    expect_file!["snapshots/finished.ptx"].assert_eq(&finished);
    first_kernel_ptx::parse(&finished).unwrap();
}

#[test]
fn an_address_that_leaves_the_function_stays_generic() {
    let load = "cvta.shared.u64 %rd1, tile; ld.b32 %r1, [%rd1];";
    assert!(finished_body(load).unwrap().contains("ld.shared.b32"));
    assert!(!finished_body(&format!("{load} st.b64 [%rd2], %rd1;")).unwrap().contains("ld.shared"));
}

#[test]
fn what_is_not_recognised_is_refused() {
    let cases = [
        ("{ .shared .b8 shared$tile[4]; cvta.shared.u64 %rd1, shared$tile; }", "`shared!`"),
        ("div.rn.f32 %r3, %r1, %r2; cvt.rzi.f32.f32 %r4, %r3; mul.f32 %r5, %r4, %r2;", "`%`"),
        ("add.s32 %r1 %r2;", "invalid PTX"),
    ];
    for (body, reason) in cases {
        assert!(finished_body(body).unwrap_err().to_string().contains(reason), "{body}");
    }
    let without_comments = ".version 7.0\n.address_size 64\n.entry k() {\n.loc 1 1 1\nret;\n}";
    assert!(
        finish(without_comments, "", &[PATH]).unwrap_err().to_string().contains("no source line")
    );
}
