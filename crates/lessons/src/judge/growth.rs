//! Carries a count that was taken at small sizes on to a large one.

/// The fastest growth that is looked for: the cube of the size.
const HIGHEST_POWER: i32 = 3;
/// Rounding up to whole blocks and tiles makes a count a little uneven.
const UNEVENNESS: f64 = 0.98;

/// A size, and the count there.
pub type Point = (usize, f64);

/// The count at size `n`, from counts at smaller sizes in rising order.
///
/// It grows as the highest whole power of the size that the last three counts keep up with, so it
/// errs on the low side. Fewer than three show no growth.
pub fn count_at(n: usize, points: &[Point]) -> f64 {
    let [.., (a, at_a), (b, at_b), (c, at_c)] = *points else {
        return points.last().map_or(0.0, |point| point.1);
    };
    if at_b <= at_a {
        return at_c;
    }
    for power in (1..=HIGHEST_POWER).rev() {
        let raised = |size: usize| (size as f64).powi(power);
        let early_slope = (at_b - at_a) / (raised(b) - raised(a));
        let late_slope = (at_c - at_b) / (raised(c) - raised(b));
        if late_slope >= UNEVENNESS * early_slope {
            return at_c + late_slope * (raised(n) - raised(c));
        }
    }
    at_c
}

#[cfg(test)]
mod tests {
    use super::*;

    const LARGE: usize = 1_000_000;

    /// The estimate as a part of the truth.
    fn share(count: fn(f64) -> f64) -> f64 {
        let points = [250, 501, 1003].map(|n| (n, count(n as f64)));
        count_at(LARGE, &points) / count(LARGE as f64)
    }

    #[test]
    fn a_whole_power_and_a_constant_are_carried_on_exactly() {
        let counts: [fn(f64) -> f64; 4] =
            [|_| 7.0, |n| 4.0 * n + 8000.0, |n| 3.0 * n * n + 5.0, |n| 2.0 * n * n * n];
        for count in counts {
            assert!((share(count) - 1.0).abs() < 1e-9, "{}", share(count));
        }
    }

    #[test]
    fn other_growth_is_underestimated() {
        let counts: [fn(f64) -> f64; 4] = [f64::sqrt, f64::ln, |n| n * n.ln(), |n| n.powf(1.5)];
        for count in counts {
            assert!(share(count) < 1.0, "{}", share(count));
        }
        assert_eq!(count_at(LARGE, &[(31, 5.0), (62, 10.0)]), 10.0);
    }
}
