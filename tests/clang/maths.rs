//! The page's maths library against NVIDIA's, number by number.

use first_kernel::compile;
use first_kernel_sim::{Arg, Launch, Module};

use super::compiler;

/// Each must agree to the last bit.
const EXACT: &str = "sqrt(x) fabs(x) floor(x) ceil(x) trunc(x) rint(x) round(x) logb(x) fmin(x,y) fmax(x,y) \
    copysign(x,y) fdim(x,y) fmod(x,y) remainder(x,y) nextafter(x,y) fma(x,y,x) ldexp(x,n) frexp(x,&n) \
    modf(x,&y) isnan(x) isinf(x) isfinite(x) !signbit(y) (x==x&&fabs(x)<99?lround(x):0)";
const CLOSE: &str = "rsqrt(x) cbrt(x) exp(x) exp2(x) exp10(x) expm1(x) log(x) log2(x) log10(x) log1p(x) sin(x) \
    cos(x) tan(x) sinpi(x) cospi(x) asin(x) acos(x) atan(x) atan2(x,y) sinh(x) cosh(x) tanh(x) asinh(x) \
    acosh(x) atanh(x) pow(x,y) pow(x,n) pow(T(2),T(n)) hypot(x,y) erf(x) erfc(x) tgamma(x) lgamma(x)";
const NUMBERS: [f64; 32] = [
    0.0,
    -0.0,
    1.0,
    -1.0,
    0.5,
    -0.5,
    2.0,
    3.0,
    -3.0,
    0.25,
    0.1,
    0.99,
    1.01,
    1.5,
    2.5,
    -7.75,
    10.0,
    5.3,
    30.0,
    -20.1,
    80.0,
    1e-3,
    -1e-6,
    1e-20,
    1e6,
    12345.678,
    1e12,
    1e30,
    -1e25,
    f64::INFINITY,
    f64::NEG_INFINITY,
    f64::NAN,
];

#[test]
#[ignore = "needs NVRTC and clang"]
fn each_function_is_within_its_tolerance() {
    let functions: Vec<&str> = EXACT.split(' ').chain(CLOSE.split(' ')).collect();
    let mut failures = Vec::new();
    for (ty, tolerance, least) in [("float", 2e-6, 1e-37), ("double", 1e-13, 1e-307)] {
        let mut source = format!(
            "using T = {ty};\nextern \"C\" __global__ void maths(const double* in, double* out) {{\n"
        );
        source += &format!(
            "T x, y;\nint n;\nout += {} * (blockIdx.x * 32 + threadIdx.x);\n",
            functions.len()
        );
        for function in &functions {
            source += "x = in[threadIdx.x], y = in[blockIdx.x], n = blockIdx.x - 12;\n";
            source += &format!("*out++ = {function};\n");
        }
        source += "}";
        let nvrtc = results(&compile("k.cu", &source).unwrap().to_src(), functions.len());
        let page = compiler::compiled(&compiler::request(&source, true))
            .unwrap_or_else(|error| panic!("{error}"));
        let page = results(&page.ptx, functions.len());
        for (column, function) in functions.iter().enumerate() {
            let is_close = column >= EXACT.split(' ').count();
            let agrees = |&case: &usize| {
                let [a, b] = [&nvrtc, &page].map(|all| all[case * functions.len() + column]);
                // Near its zeros, `lgamma` is held to the size of 1.
                let size = if function.starts_with("lgamma") { a.abs().max(1.0) } else { a.abs() };
                let is_near =
                    is_close && a.is_finite() && (a - b).abs() <= tolerance * size + least;
                a == b || a.is_nan() && b.is_nan() || is_near
            };
            for case in (0..32 * 32).filter(|case| !agrees(case)).take(3) {
                let [a, b] = [&nvrtc, &page].map(|all| all[case * functions.len() + column]);
                let (x, y) = (NUMBERS[case % 32], NUMBERS[case / 32]);
                failures.push(format!("{ty} {function}, x = {x:e}, y = {y:e}: {a:e} and {b:e}"));
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

fn results(ptx: &str, functions: usize) -> Vec<f64> {
    let mut input: Vec<u8> = NUMBERS.iter().flat_map(|number| number.to_le_bytes()).collect();
    let mut output = vec![0; 32 * 32 * functions * 8];
    let mut arguments = [Arg::Buffer(&mut input), Arg::Output(&mut output)];
    let launch = Launch::new([32, 1, 1], [32, 1, 1]);
    let outcome = Module::parse(ptx).unwrap().run("maths", &launch, &mut arguments).unwrap();
    assert!(outcome.findings.is_empty(), "{}", outcome.findings[0]);
    output.as_chunks().0.iter().map(|bytes| f64::from_le_bytes(*bytes)).collect()
}
