use first_kernel::cudarc::driver::LaunchConfig;
use first_kernel::lesson::{one_thread_each, random};

use super::harness::*;
use common::shape;

#[test]
#[ignore = "needs NVRTC 12 and 13"]
fn a_first_course_runs_without_a_report() {
    let builds = Builds::of(include_str!("course.cu"));

    let data = integers(203, 100);
    let sums = Vec::from_iter((0..203).map(|i| data[..i].iter().sum::<i32>()));
    let config = LaunchConfig { shared_mem_bytes: 1024, ..one_thread_each(128, 128) };
    builds.check("blelloch_scan", config, &[I32(data.clone()), Int(203)], &sums, 0.0);

    let at = |i: i32| data.get(i as usize).copied().unwrap_or(0);
    let smooth = |i| (-2..=2).map(|k: i32| (3 - k.abs()) * at(i + k)).sum::<i32>();
    let smoothed = Vec::from_iter((0..203).map(smooth));
    let arguments = [I32(data), I32(vec![0; 203]), Int(203)];
    builds.check("stencil", one_thread_each(203, 64), &arguments, &smoothed, 0.0);

    let bytes = Vec::from_iter(integers(37 * 21, 256).into_iter().map(|value| value as u8));
    let count = |bin| bytes.iter().filter(|&&byte| byte == bin).count() as i32;
    let bins = Vec::from_iter((0..=255).map(count));
    let arguments = [U8(bytes.clone()), I32(vec![0; 256]), Int(37 * 21)];
    builds.check("histogram", one_thread_each(300, 100), &arguments, &bins, 0.0);

    let flipped = Vec::from_iter((0..37 * 21).map(|i| bytes[i % 21 * 37 + i / 21]));
    let arguments = [U8(bytes), U8(vec![0; 37 * 21]), Int(37), Int(21)];
    builds.check("transpose", shape([3, 2, 1], [16, 16, 1]), &arguments, &flipped, 0.0);

    let (a, b) = (random(1600, 1), random(1600, 2));
    let dot = |i| (0..40).map(|k| a[i / 40 * 40 + k] * b[k * 40 + i % 40]).sum::<f32>();
    let product = Vec::from_iter((0..1600usize).map(dot));
    let arguments = [F32(a.clone()), F32(b.clone()), F32(vec![0.0; 1600]), Int(40)];
    builds.check("multiply", shape([3, 3, 1], [16, 16, 1]), &arguments, &product, 1e-5);

    let sums = Vec::from_iter(a.iter().zip(&b).map(|(a, b)| a + b));
    builds.check("add_by_fours", one_thread_each(400, 100), &[F32(a.clone()), F32(b)], &sums, 0.0);

    let total = |i: usize| a[i / 400 * 400..][..400].iter().map(|x| x.exp()).sum::<f32>();
    let soft = Vec::from_iter((0..1600).map(|i| a[i].exp() / total(i)));
    builds.check("softmax", shape([4, 1, 1], [96, 1, 1]), &[F32(a), Int(400)], &soft, 1e-6);

    let mut sorted = integers(128, 1000);
    let arguments = [I32(sorted.clone())];
    sorted.sort();
    builds.check("bitonic_sort", one_thread_each(128, 128), &arguments, &sorted, 0.0);

    let time = |i: i32| escape_time(f64::from(i % 30 - 24) / 16.0, f64::from(i / 30 - 16) / 16.0);
    let (steps, arguments) = (Vec::from_iter((0..900).map(time)), [I32(vec![0; 900]), Int(30)]);
    builds.check("mandelbrot", shape([4, 4, 1], [8, 8, 1]), &arguments, &steps, 0.0);

    let places = Vec::from_iter((0..105).map(|i| i / 35 * 100 + i / 7 % 5 * 10 + i % 7));
    let arguments = [I32(vec![0; 105]), Int(7), Int(5), Int(3)];
    builds.check("volume", shape([2, 2, 2], [4, 3, 2]), &arguments, &places, 0.0);
}

fn escape_time(cx: f64, cy: f64) -> i32 {
    let step =
        |&(x, y): &(f64, f64)| Some((x.mul_add(x, (-y).mul_add(y, cx)), (2.0 * x).mul_add(y, cy)));
    std::iter::successors(Some((0.0, 0.0)), step)
        .take(50)
        .take_while(|&(x, y)| x.mul_add(x, y * y) <= 4.0)
        .count() as i32
}
