use first_kernel::cudarc::driver::LaunchConfig;
use first_kernel::lesson::{one_thread_each, random};

use super::harness::*;
use common::shape;

#[test]
#[ignore = "needs NVRTC 12 and 13"]
fn a_first_course_runs_without_a_report() {
    let builds = Builds::of(include_str!("course.cu"));

    let data = integers(203, 100);
    let sums: Vec<i32> = (0..203).map(|i| data[..i].iter().sum()).collect();
    let config = LaunchConfig { shared_mem_bytes: 1024, ..one_thread_each(128, 128) };
    builds.check("blelloch_scan", config, &[I32(data.clone()), Int(203)], &sums, 0.0);

    let at = |i: i32| data.get(i as usize).copied().unwrap_or(0);
    let smoothed: Vec<i32> =
        (0..203).map(|i| (-2..=2).map(|k: i32| (3 - k.abs()) * at(i + k)).sum()).collect();
    builds.check(
        "stencil",
        one_thread_each(203, 64),
        &[I32(data.clone()), I32(vec![0; 203]), Int(203)],
        &smoothed,
        0.0,
    );

    let bytes: Vec<u8> = integers(37 * 21, 256).into_iter().map(|value| value as u8).collect();
    let bins: Vec<i32> =
        (0..=255).map(|bin| bytes.iter().filter(|&&byte| byte == bin).count() as i32).collect();
    builds.check(
        "histogram",
        one_thread_each(300, 100),
        &[U8(bytes.clone()), I32(vec![0; 256]), Int(37 * 21)],
        &bins,
        0.0,
    );

    let flipped: Vec<u8> = (0..37 * 21).map(|i| bytes[i % 21 * 37 + i / 21]).collect();
    builds.check(
        "transpose",
        shape([3, 2, 1], [16, 16, 1]),
        &[U8(bytes), U8(vec![0; 37 * 21]), Int(37), Int(21)],
        &flipped,
        0.0,
    );

    let (a, b) = (random(1600, 1), random(1600, 2));
    let product: Vec<f32> =
        (0..1600).map(|i| (0..40).map(|k| a[i / 40 * 40 + k] * b[k * 40 + i % 40]).sum()).collect();
    builds.check(
        "multiply",
        shape([3, 3, 1], [16, 16, 1]),
        &[F32(a.clone()), F32(b.clone()), F32(vec![0.0; 1600]), Int(40)],
        &product,
        1e-5,
    );

    let sums: Vec<f32> = a.iter().zip(&b).map(|(a, b)| a + b).collect();
    builds.check("add_by_fours", one_thread_each(400, 100), &[F32(a.clone()), F32(b)], &sums, 0.0);

    let soft = a
        .chunks(400)
        .flat_map(|row| row.iter().map(|x| x.exp() / row.iter().map(|x| x.exp()).sum::<f32>()));
    builds.check(
        "softmax",
        shape([4, 1, 1], [96, 1, 1]),
        &[F32(a.clone()), Int(400)],
        &soft.collect::<Vec<_>>(),
        1e-6,
    );

    let mut sorted = integers(128, 1000);
    sorted.sort();
    builds.check(
        "bitonic_sort",
        one_thread_each(128, 128),
        &[I32(integers(128, 1000))],
        &sorted,
        0.0,
    );

    let steps: Vec<i32> = (0..900)
        .map(|i| escape_time(f64::from(i % 30 - 24) / 16.0, f64::from(i / 30 - 16) / 16.0))
        .collect();
    builds.check(
        "mandelbrot",
        shape([4, 4, 1], [8, 8, 1]),
        &[I32(vec![0; 900]), Int(30)],
        &steps,
        0.0,
    );

    let places: Vec<i32> = (0..105).map(|i| i / 35 * 100 + i / 7 % 5 * 10 + i % 7).collect();
    builds.check(
        "volume",
        shape([2, 2, 2], [4, 3, 2]),
        &[I32(vec![0; 105]), Int(7), Int(5), Int(3)],
        &places,
        0.0,
    );
}

fn escape_time(cx: f64, cy: f64) -> i32 {
    let step =
        |&(x, y): &(f64, f64)| Some((x.mul_add(x, (-y).mul_add(y, cx)), (2.0 * x).mul_add(y, cy)));
    std::iter::successors(Some((0.0, 0.0)), step)
        .take(50)
        .take_while(|&(x, y)| x.mul_add(x, y * y) <= 4.0)
        .count() as i32
}
