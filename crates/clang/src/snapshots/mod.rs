//! The shield and the back end on IR as clang writes it, with no clang. `UPDATE_EXPECT=1 cargo test`
//! writes the snapshots again.

use expect_test::expect_file;

use crate::shield::shield;
use crate::{checks, llvm, ptx};

const FRONT_END: &str = include_str!("front_end.ll");
const CHECKED: &str = include_str!("checked.ll");
const OPTIMISED: &str = include_str!("optimised.ll");

#[test]
fn the_shield_makes_each_of_its_edits() {
    expect_file!["shielded.ll"].assert_eq(&shield(FRONT_END).unwrap());
}

#[test]
fn the_shield_refuses_what_it_cannot_read() {
    for (old, new) in [(" #0 ", " "), ("alloca float", "alloca real")] {
        assert!(shield(&FRONT_END.replace(old, new)).is_err(), "{new}");
    }
}

#[test]
fn the_back_end_refuses_an_unknown_instruction() {
    let changed = OPTIMISED.replace(" = load ", " = fetch ");
    assert!(llvm::read(&changed).and_then(|module| ptx::write(&module, true)).is_err());
}

#[test]
fn the_back_end_fuses_arithmetic_and_joins_accesses() {
    let module = llvm::read(OPTIMISED).unwrap();
    expect_file!["optimised.ptx"].assert_eq(&ptx::write(&module, true).unwrap());
}

#[test]
fn each_check_becomes_one_instruction_and_an_unknown_one_is_refused() {
    let mut module = llvm::read(CHECKED).unwrap();
    checks::simplify(&mut module).unwrap();
    expect_file!["checked.ptx"].assert_eq(&ptx::write(&module, false).unwrap());
    for (old, new) in [("ubsantrap(i8 18)", "ubsantrap(i8 99)"), ("icmp ult", "icmp slt")] {
        let changed = CHECKED.replace(old, new);
        assert!(checks::simplify(&mut llvm::read(&changed).unwrap()).is_err(), "{new}");
    }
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
