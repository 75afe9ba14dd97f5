//! The shield and the back end on IR as clang writes it, with no clang. `UPDATE_EXPECT=1 cargo test`
//! writes the snapshots again.

use expect_test::expect_file;

use crate::shield::shield;
use crate::{llvm, ptx};

const FRONT_END: &str = include_str!("front_end.ll");
const OPTIMISED: &str = include_str!("optimised.ll");

#[test]
fn the_shield_makes_each_of_its_edits() {
    let shielded = shield(FRONT_END).unwrap();
    let (edited, _) = shielded.split_once("define internal void @check.").unwrap();
    expect_file!["shielded.ll"].assert_eq(edited);
}

#[test]
fn the_shield_refuses_what_it_cannot_read() {
    for (old, new) in [(" = load ", " = fetch "), (" #0 ", " "), ("alloca float", "alloca real")] {
        assert!(shield(&FRONT_END.replace(old, new)).is_err(), "{new}");
    }
}

#[test]
fn the_back_end_fuses_arithmetic_and_joins_accesses() {
    let module = llvm::read(OPTIMISED).unwrap();
    expect_file!["optimised.ptx"].assert_eq(&ptx::write(&module, true).unwrap());
}

#[test]
fn a_parameter_has_the_type_that_the_debug_information_gives_it() {
    let [points, count] = &llvm::read(OPTIMISED).unwrap().signatures["k"][..] else { panic!() };
    let offsets =
        Vec::from_iter(points.layout.iter().flat_map(|one| &one.fields).map(|field| field.offset));
    assert_eq!((points.text.as_str(), offsets), ("const Point* points", vec![0, 4]));
    assert_eq!(
        (count.text.as_str(), count.number),
        ("size_t n", Some(first_kernel_types::Number::Usize))
    );
}
