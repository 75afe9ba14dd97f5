//! The listings of appendix G do what it says.

use first_kernel::compile;
use first_kernel::simulator::{Launch, Module};
use first_kernel_compilation::Request;

use super::harness::{compilers, run};

const TOUR: &str = include_str!("appendix/tour.cu");

#[test]
#[ignore = "needs NVRTC"]
fn each_listing_gives_the_values_in_its_comments() {
    compilers();
    let ptx = compile("tour.cu", TOUR).unwrap();
    let cases: [(&str, u32, &[f32]); 7] = [
        ("numbers", 1, &[3.0, 3.5, -3.0, 1.0, 7.0]),
        ("control", 1, &[-1.0, 1.0, 2.0, 3.0]),
        ("pointers", 1, &[10.0, 21.0, 32.0]),
        ("structs", 1, &[5.0, 4.0, 5.0]),
        ("templates", 1, &[255.0, 0.0]),
        ("maths", 1, &[2.5, -3.0, -2.5, -4.0, -0.5, 1.0, 4.0]),
        ("atomics", 100, &[50.0, 99.0]),
    ];
    for (name, threads, expected) in cases {
        assert_eq!(run(ptx.clone(), name, threads, expected.len()), expected, "{name}");
    }
    let module = Module::parse(&ptx.to_src()).unwrap();
    let outcome = module.run("printing", &Launch::new([2, 1, 1], [32, 1, 1]), &mut []).unwrap();
    assert_eq!(outcome.printed, include_str!("appendix/printed.txt"));
}

#[test]
#[ignore = "needs NVRTC"]
fn the_rust_habits_get_the_report_that_is_shown() {
    let source = include_str!("appendix/habits.cu");
    let error = compilers()[0].compile(&Request::new("ramp.cu", source)).err().unwrap();
    assert_eq!(format!("{error}\n"), include_str!("appendix/habits.txt"), "\n{error}");
    let fixed = compile("ramp.cu", include_str!("appendix/habits_fixed.cu")).unwrap();
    assert_eq!(run(fixed, "ramp", 32, 3), [0.0, 1.0, 2.0]);
}
