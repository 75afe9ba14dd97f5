//! Where one line of times drops below another, and stays there.

/// A lead smaller than this is within the noise between one run and the next.
pub const CLEAR_LEAD: f64 = 1.2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BreakEven {
    /// The GPU is ahead at every point.
    Always,
    /// The GPU is ahead from about here on. It is good to two digits at most.
    At(usize),
    /// The GPU is behind at the last point.
    Never,
}

impl BreakEven {
    /// Each point is an x, in rising order, and the CPU's time over the GPU's.
    pub fn find(points: impl IntoIterator<Item = (usize, f64)>) -> Self {
        let points: Vec<_> = points.into_iter().collect();
        let Some(last_loss) = points.iter().rposition(|&(_, lead)| lead <= 1.0)
        else {
            return if points.is_empty() { Self::Never } else { Self::Always };
        };
        let [(x0, lead0), (x1, lead1), ..] = points[last_loss..] else {
            return Self::Never;
        };
        // Where a straight line crosses 1 on logarithmic axes, as in the plots.
        let along = lead0.ln() / (lead0.ln() - lead1.ln());
        let x = x0 as f64 * (x1 as f64 / x0 as f64).powf(along);
        let unit = 10f64.powf((x.log10().floor() - 1.0).max(0.0));
        Self::At((((x / unit).ceil() * unit) as usize).min(x1))
    }
}

#[cfg(test)]
mod tests {
    use super::BreakEven::{self, *};

    #[test]
    fn the_last_crossing_counts() {
        let find = |leads: [f64; 3]| {
            BreakEven::find([10, 100, 1000].into_iter().zip(leads))
        };
        assert_eq!(find([2.0, 3.0, 4.0]), Always);
        assert_eq!(find([0.5, 2.0, 4.0]), At(32));
        assert_eq!(find([2.0, 0.5, 2.0]), At(320));
        assert_eq!(find([0.5, 2.0, 0.9]), Never);
        assert_eq!(BreakEven::find([]), Never);
    }
}
