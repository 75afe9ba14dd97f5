//! Part I: one thread to an element.

use super::{judged_on_answer, shapes};
use crate::judge::case::Argument::*;
use crate::judge::case::{Argument, Array, Expected, Task};

pub fn one_sum() -> Task {
    let cases = shapes::cases(vec![(1, 1, 1); 20], |_, random| {
        let (a, b) = (random.floats(1), random.floats(1));
        let sum = Array::nearly([Expected::sum(a[0], b[0])]);
        vec![Input(Array::exactly(a)), Input(Array::exactly(b)), Output(sum)]
    });
    judged_on_answer("one_sum", "const float* a, const float* b, float* out", cases)
}

pub fn owners() -> Task {
    let cases = shapes::exactly_one_thread_each().into_iter().flat_map(|shape @ (.., threads)| {
        shapes::cases(vec![shape], |n, _| {
            vec![Output(Array::Ints((0..n as i32).map(|i| i / threads as i32).collect()))]
        })
    });
    judged_on_answer("owners", "int* out", cases.collect())
}

pub fn reverse() -> Task {
    let cases = shapes::cases(shapes::at_least_one_thread_each(), |n, random| {
        let input = random.floats_of_any_size(n);
        let reversed = Array::exactly(input.iter().rev().copied());
        vec![Input(Array::exactly(input)), Output(reversed), Int(n as i32)]
    });
    judged_on_answer("reverse", "const float* in, float* out, int n", cases)
}

pub fn guard() -> Task {
    let cases = shapes::cases(shapes::at_least_one_thread_each(), |n, random| {
        let (a, b) = (random.floats(n), random.floats(n));
        let sums = Array::nearly(a.iter().zip(&b).map(|(&a, &b)| Expected::sum(a, b)));
        vec![Input(Array::exactly(a)), Input(Array::exactly(b)), Output(sums), Int(n as i32)]
    });
    judged_on_answer("vector_add", "const float* a, const float* b, float* out, int n", cases)
}

pub fn neighbours() -> Task {
    let mut cases = shapes::cases(shapes::at_least_one_thread_each(), |n, random| {
        with_sums_of_three(random.ints(n, -1000..1000))
    });
    // As large as can be without a sum that overflows, in whatever order it is added.
    cases.extend(shapes::cases(shapes::just_enough(&[100], &[32, 256]), |n, random| {
        let mut input = vec![i32::MAX, 0, 0, i32::MIN, 0, 0];
        input.extend(random.ints(n - input.len(), i32::MIN / 3..i32::MAX / 3));
        with_sums_of_three(input)
    }));
    judged_on_answer("neighbours", "const int* in, int* out, int n", cases)
}

fn with_sums_of_three(input: Vec<i32>) -> Vec<Argument> {
    let n = input.len();
    let sums = (0..n).map(|i| input[i.saturating_sub(1)..n.min(i + 2)].iter().sum()).collect();
    vec![Input(Array::Ints(input)), Output(Array::Ints(sums)), Int(n as i32)]
}

pub fn blend() -> Task {
    // `y + t * (x - y)` may lose digits of either, however small the result is.
    const LEAST_SLACK: f32 = 1e-4;
    let cases = shapes::cases(shapes::at_least_one_thread_each(), |n, random| {
        let t = random.ints(1, 1..997)[0] as f32 / 997.0;
        let (x, y) = (random.floats(n), random.floats(n));
        let blended = Array::nearly(x.iter().zip(&y).map(|(&x, &y)| Expected {
            value: y + t * (x - y),
            slack: Expected::sum(x, y).slack.max(LEAST_SLACK),
        }));
        let y = InOut(Array::exactly(y), blended);
        vec![Float(t), Input(Array::exactly(x)), y, Int(n as i32)]
    });
    judged_on_answer("blend", "float t, const float* x, float* y, int n", cases)
}
