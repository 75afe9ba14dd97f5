//! Where rustc's own PTX would not mean what the Rust does. These run on a GPU if there is one.

use first_kernel::cudarc::driver::{DeviceRepr, PushKernelArg, ValidAsZeroBits};

const SOURCE: &str = include_str!("kernels/meaning.rs");

/// One block, with a thread for each input and `WIDTH` results from each.
fn results<T, const WIDTH: usize>(kernel: &str, inputs: &[T]) -> Vec<[T; WIDTH]>
where
    T: DeviceRepr + ValidAsZeroBits + Copy,
{
    common::set_up_rust();
    let ctx = common::device();
    let module = ctx.load_module(first_kernel::compile_rust("meaning.rs", SOURCE).unwrap());
    let kernel = module.unwrap().load_function(kernel).unwrap();
    let stream = ctx.default_stream();
    let len = inputs.len();
    let d_in = stream.clone_htod(inputs).unwrap();
    let mut d_out = stream.alloc_zeros::<T>(len * WIDTH).unwrap();
    let mut launch = stream.launch_builder(&kernel);
    launch.arg(&d_in).arg(&mut d_out).arg(&len).arg(&len);
    // SAFETY: every kernel there takes a slice, and an output of as many arrays.
    unsafe { launch.launch(common::shape([1, 1, 1], [len as u32, 1, 1])) }.unwrap();
    stream.clone_dtoh(&d_out).unwrap().as_chunks().0.into()
}

macro_rules! check_remainders {
    ($kernel:literal, $type:ident) => {{
        let mut x: Vec<$type> = vec![1.0, 0.1, 1e9, 3.0, -7.5, 2.5, -0.0, 5.0, 0.0, -6.0, 3.0];
        x.extend([$type::MAX, $type::from_bits(3), $type::INFINITY, 2.0, $type::NAN]);
        let mut random = fastrand::Rng::with_seed(1);
        x.resize_with(256, || (random.$type() - 0.5) * $type::powi(2.0, random.i32(-40..40)));
        let bits = |number: $type| (!number.is_nan()).then_some(number.to_bits());
        for (i, found) in results::<$type, 8>($kernel, &x).into_iter().enumerate() {
            let (a, b) = (x[i], x[(i + 1) % x.len()]);
            let mut turned = a;
            for _ in 0..i % 5 {
                turned = turned * 7.0 % b;
            }
            let (negated, cut) = (-(-a % -b), a.trunc().mul_add(3.0, b));
            let wanted =
                [a % b, a % 360.0, 1.0 % b, a % 0.25, negated, a.rem_euclid(b), turned, cut];
            assert_eq!(found.map(bits), wanted.map(bits), "{a:e} and {b:e}");
        }
    }};
}

#[test]
#[ignore = "needs rust-src"]
fn the_remainder_of_floats_has_the_hosts_bits() {
    check_remainders!("remainders_f32", f32);
    check_remainders!("remainders_f64", f64);
}

#[test]
#[ignore = "needs rust-src"]
fn maths_functions_are_the_standard_librarys() {
    let x = Vec::from_iter((1..=32).map(|i| f64::from(i) / 33.0));
    for (x, found) in x.iter().zip(results::<f64, 12>("maths", &x)) {
        let roots = [(x * -9.0).fract(), x.cbrt(), x.exp2(), x.exp_m1(), x.ln_1p(), x.log(3.0)];
        let angles = [x.sin_cos().1, x.asin(), x.acos(), x.atan(), x.sinh(), x.cosh()];
        approx::assert_relative_eq!(found[..], [roots, angles].concat()[..], max_relative = 1e-14);
    }
}

#[test]
#[ignore = "needs rust-src"]
fn the_gpus_own_maths_is_close_at_every_size() {
    let mut x = vec![0.0, 0.6, 0.599, 1e-40, 1e-20, 88.7, 89.0, 103.0, 1e30, f32::MAX];
    x.extend([f32::INFINITY, f32::NAN]);
    let mut random = fastrand::Rng::with_seed(1);
    x.resize_with(256, || random.f32() * f32::powi(2.0, random.i32(-4..8)));
    x.extend(x.clone().iter().map(|x| -x));
    for (&x, found) in x.iter().zip(results::<f32, 8>("special", &x)) {
        let exact = f64::from(x);
        let precise = [exact.exp(), exact.exp2(), exact.tanh(), 1.0 / exact.sqrt()];
        for (found, wanted) in found.into_iter().zip(precise.map(|wanted| wanted as f32)) {
            let is_close =
                approx::relative_eq!(found, wanted, epsilon = 3e-45, max_relative = 5e-7);
            let is_same = is_close && found.is_sign_negative() == wanted.is_sign_negative();
            assert!(is_same || found.is_nan() && wanted.is_nan(), "{x:e}: {found:e}, {wanted:e}");
        }
        if (0.01..3.0).contains(&x) {
            let fast = [x.exp(), x.ln(), x.sin(), x.cos()];
            approx::assert_relative_eq!(found[4..], fast[..], epsilon = 2e-6, max_relative = 2e-6);
        }
    }
}

#[test]
#[ignore = "needs rust-src"]
fn each_shared_declaration_is_one_array() {
    let x = Vec::from_iter(0..32u32);
    for kernel in ["in_a_loop", "behind_a_function", "in_an_unrolled_loop", "of_one_name"] {
        let reversed = Vec::from_iter(x.iter().rev().copied());
        assert_eq!(results::<u32, 1>(kernel, &x).concat(), reversed, "{kernel}");
    }
}

#[test]
#[ignore = "needs rust-src"]
fn a_pointer_below_a_shared_array_compares_as_lower() {
    assert_eq!(results::<u32, 1>("walks_down", &[5, 6, 7]), [[5], [6], [7]]);
}

#[test]
#[ignore = "needs rust-src and NVIDIA's assembler"]
fn nvidias_assembler_takes_these_and_finds_one_tile_in_each() {
    common::set_up_rust();
    let ptx = first_kernel::compile_rust("meaning.rs", SOURCE).unwrap().to_src();
    for card in ["sm_70", "sm_90"] {
        let log = common::assemble("meaning.ptx", &ptx, card);
        assert_eq!(log.matches(" 32768 bytes smem").count(), 3, "{log}");
    }
}
