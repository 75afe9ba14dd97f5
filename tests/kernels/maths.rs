//! The maths library, as NVRTC expands it, against Rust's.

use std::f64::consts::PI;

use first_kernel::lesson::one_thread_each;

use super::harness::*;

type Function = (&'static str, fn(f64) -> f64);

/// `#` stands for the `f` that the single-precision name ends in.
const FUNCTIONS: &[Function] = &[
    ("sqrt#(x)", f64::sqrt),
    ("rsqrt#(x)", |x| x.sqrt().recip()),
    ("cbrt#(x)", f64::cbrt),
    ("exp#(x)", f64::exp),
    ("exp2#(x)", f64::exp2),
    ("exp10#(x)", |x| 10f64.powf(x)),
    ("expm1#(x)", f64::exp_m1),
    ("log#(x)", f64::ln),
    ("log2#(x)", f64::log2),
    ("log10#(x)", f64::log10),
    ("log1p#(x)", f64::ln_1p),
    ("sin#(x)", f64::sin),
    ("cos#(x)", f64::cos),
    ("tan#(x)", f64::tan),
    ("sinpi#(x / 1024)", |x| (PI * (x / 1024.0 % 2.0)).sin()),
    ("asin#(x)", f64::asin),
    ("acos#(x)", f64::acos),
    ("atan#(x)", f64::atan),
    ("sinh#(x)", f64::sinh),
    ("cosh#(x)", f64::cosh),
    ("tanh#(x)", f64::tanh),
    ("asinh#(x)", f64::asinh),
    ("acosh#(x)", f64::acosh),
    ("atanh#(x)", f64::atanh),
    ("floor#(x)", f64::floor),
    ("ceil#(x)", f64::ceil),
    ("round#(x)", f64::round),
    ("rint#(x)", f64::round_ties_even),
    ("pow#(x, T(2.5))", |x| x.abs().powf(2.5) + if x < 0.0 { f64::NAN } else { 0.0 }),
    ("atan2#(x, T(-2.0))", |x| x.atan2(-2.0)),
    ("hypot#(x, T(3.0))", |x| x.hypot(3.0)),
    ("fmod#(x, T(0.75))", |x| x % 0.75),
    ("ldexp#(x, 3)", |x| x * 8.0),
    ("erf#(x) + erfc#(x)", |x| if x.is_nan() { x } else { 1.0 }),
    ("tgamma#(T(x > 0 ? 5 : 4))", |x| if x > 0.0 { 24.0 } else { 6.0 }),
    ("lgamma#(T(x > 0 ? 5 : 4))", |x| if x > 0.0 { 24f64.ln() } else { 6f64.ln() }),
];

#[test]
#[ignore = "needs NVRTC 12 and 13"]
fn the_maths_library_is_accurate() {
    // The large ones take the slow path of the range reduction.
    let inputs =
        [0.0, 0.25, -0.5, 1.0, 2.5, -7.75, 30.0, 1e6, 2f64.powi(40), f64::INFINITY, f64::NAN];
    for (ty, suffix, tolerance) in [("float", "f", 2e-6), ("double", "", 1e-13)] {
        let body: String = FUNCTIONS
            .iter()
            .map(|(code, _)| format!("*out++ = {};\n", code.replace('#', suffix)))
            .collect();
        let source = format!(
            "extern \"C\" __global__ void maths(const double* in, double* out) {{\n\
             using T = {ty}; T x = in[threadIdx.x]; out += threadIdx.x * {};\n{body}}}",
            FUNCTIONS.len()
        );
        let narrow = |value: f64| if ty == "float" { (value as f32).into() } else { value };
        let expected: Vec<f64> = inputs
            .iter()
            .flat_map(|&x| FUNCTIONS.iter().map(move |function| narrow(function.1(x))))
            .collect();
        let config = one_thread_each(inputs.len(), inputs.len() as u32);
        Builds::of(&source).check(
            "maths",
            config,
            &[F64(inputs.into()), F64(vec![0.0; expected.len()])],
            &expected,
            tolerance,
        );
    }
}
