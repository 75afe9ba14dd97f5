//! Where an axis puts its values and its ticks.

use first_kernel_words::rounded;

/// An axis of a line plot.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Axis<'a> {
    /// Evenly spaced from zero, with this label.
    Linear(&'a str),
    /// Each step is ten times the last, with this label.
    Logarithmic(&'a str),
}

impl Axis<'_> {
    pub(super) fn label(&self) -> &str {
        let (Self::Linear(label) | Self::Logarithmic(label)) = self;
        label
    }

    pub(super) fn position(&self, value: f64) -> f64 {
        if let Self::Linear(_) = self { value } else { value.log10() }
    }

    /// At least two round positions, which enclose all of `positions`.
    pub(super) fn ticks(&self, positions: impl Iterator<Item = f64> + Clone) -> Vec<f64> {
        let low = positions.clone().reduce(f64::min).unwrap_or(0.0);
        let high = positions.reduce(f64::max).unwrap_or(1.0);
        let (low, step) = match self {
            Self::Logarithmic(_) => (low, ((high - low) / 9.0).ceil().max(1.0)),
            Self::Linear(_) => {
                let rough = (high.max(0.0) - low.min(0.0)).max(1e-300) / 6.0;
                let unit = 10f64.powf(rough.log10().floor());
                (
                    low.min(0.0),
                    [1.0, 2.0, 5.0].into_iter().find(|step| step * unit >= rough).unwrap_or(10.0)
                        * unit,
                )
            }
        };
        let (first, last) = ((low / step).floor() as i32, (high / step).ceil() as i32);
        (first..=last.max(first + 1)).map(|index| f64::from(index) * step).collect()
    }

    pub(super) fn tick_text(&self, position: f64) -> String {
        let value = if let Self::Linear(_) = self { position } else { 10f64.powf(position) };
        // A power of ten may come out just short of itself.
        let (unit, suffix) = match value.abs() * 1.001 {
            1e9.. => (1e9, "G"),
            1e6.. => (1e6, "M"),
            1e4.. => (1e3, "k"),
            _ => (1.0, ""),
        };
        let mut digits = rounded(value / unit);
        if digits.contains('.') {
            digits = digits.trim_end_matches('0').trim_end_matches('.').into();
        }
        digits + suffix
    }
}
