//! Chapter 12: several elements to a thread.

use super::{judged_on_access_too, judged_on_answer, shapes};
use crate::judge::case::Argument::*;
use crate::judge::case::{Array, Expected, Task};

pub fn any_grid() -> Task {
    let cases = shapes::cases(shapes::any_number_of_threads(), |n, random| {
        let input = random.floats(n);
        let squares = Array::nearly(input.iter().map(|&x| Expected::product(x, x)));
        vec![Input(Array::exactly(input)), Output(squares), Int(n as i32)]
    });
    let task = judged_on_answer("square", "const float* in, float* out, int n", cases);
    Task { must_share_the_work: true, ..task }
}

pub fn coalesce() -> Task {
    let shapes = shapes::just_enough(&[1, 2, 10, 32, 33, 257, 1003, 3001], &[32, 64, 256, 1024]);
    let cases = shapes::cases(shapes, |n, random| {
        let (factor, input) = (random.floats(1)[0], random.floats(3 * n));
        let scaled = Array::nearly(input.iter().map(|&x| Expected::product(factor, x)));
        vec![Float(factor), Input(Array::exactly(input)), Output(scaled), Int(n as i32)]
    });
    let parameters = "float factor, const float* in, float* out, int n";
    Task { must_share_the_work: true, ..judged_on_access_too("scale_points", parameters, cases) }
}
