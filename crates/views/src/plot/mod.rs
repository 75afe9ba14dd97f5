//! The plots of the book, the report and the notebooks, as SVG to put inside a page.
//!
//! Text and axes take the colour of the surrounding text, so a plot suits light and dark themes.

mod axis;
mod bars;

pub use axis::Axis;
pub use bars::bars;

use crate::svg::{Align, Point, Svg};

/// Mid tones, visible on white and on black. Markers differ too, so colour is never the only cue.
const COLOURS: [&str; 6] = ["#2B8CBE", "#D97706", "#2E9E6B", "#B062C8", "#D64F5C", "#808890"];
const MARKERS: [&str; 6] = ["●", "■", "▲", "◆", "▼", "✚"];

/// A line's name, and its (x, y) points.
type Series<'a> = (&'a str, Vec<(f64, f64)>);

/// One line for each named series of (x, y) points. Points that an axis cannot show are left out.
pub fn lines(title: &str, x: Axis, y: Axis, series: &[Series]) -> String {
    Layout::Wide.lines(title, x, y, series)
}

#[doc(hidden)]
#[derive(Clone, Copy, PartialEq)]
pub enum Layout {
    Wide,
    /// Fits a phone at nearly its full size.
    Narrow,
}

impl Layout {
    fn width(self) -> i32 {
        match self {
            Self::Wide => 640,
            Self::Narrow => 400,
        }
    }

    pub fn lines(self, title: &str, x: Axis, y: Axis, series: &[Series]) -> String {
        let placed: Vec<_> = series.iter().map(|(_, points)| positions(x, y, points)).collect();
        let (left, right, top, bottom) = match self {
            Self::Wide => (64, self.width() - 30, 58, 310),
            Self::Narrow => (56, self.width() - 22, 58, 260),
        };
        let x_ticks = x.ticks(placed.iter().flatten().map(|point| point.0));
        let y_ticks = y.ticks(placed.iter().flatten().map(|point| point.1));
        let across = |at| pixel(&x_ticks, at, left, right);
        let up = |at| pixel(&y_ticks, at, bottom, top);

        let mut svg = Svg::default();
        for &tick in &x_ticks {
            svg.grid_line((across(tick), top), (across(tick), bottom));
            svg.text(&x.tick_text(tick), (across(tick), bottom + 14), Align::Middle);
        }
        for &tick in &y_ticks {
            svg.grid_line((left, up(tick)), (right, up(tick)));
            svg.text(&y.tick_text(tick), (left - 8, up(tick)), Align::End);
        }
        svg.text(x.label(), ((left + right) / 2, bottom + 36), Align::Middle);
        svg.text(y.label(), (4, top - 20), Align::Start);
        for (index, points) in placed.iter().enumerate() {
            let path: Vec<Point> = points.iter().map(|&(a, b)| (across(a), up(b))).collect();
            svg.line(&path, COLOURS[index % COLOURS.len()]);
            for point in path {
                mark(&mut svg, index, point);
            }
        }
        let legend_height = self.legend(&mut svg, series, bottom + 60);
        svg.finish(title, self.width(), bottom + 52 + legend_height)
    }

    /// In two columns. Returns its height: a single line needs no legend.
    fn legend(self, svg: &mut Svg, series: &[Series], top: i32) -> i32 {
        if series.len() < 2 {
            return 0;
        }
        let columns = match self {
            Self::Wide => [64, 344],
            Self::Narrow => [12, 212],
        };
        for (index, (name, _)) in series.iter().enumerate() {
            let (x, y) = (columns[index % 2], top + index as i32 / 2 * 20);
            mark(svg, index, (x, y));
            svg.text(name, (x + 12, y), Align::Start);
        }
        series.len().div_ceil(2) as i32 * 20
    }
}

fn mark(svg: &mut Svg, series: usize, at: Point) {
    let style = series % COLOURS.len();
    svg.coloured_text(MARKERS[style], at, Align::Middle, COLOURS[style]);
}

fn positions(x: Axis, y: Axis, points: &[(f64, f64)]) -> Vec<(f64, f64)> {
    let placed = points.iter().map(|&(a, b)| (x.position(a), y.position(b)));
    placed.filter(|(a, b)| a.is_finite() && b.is_finite()).collect()
}

/// Where `position` falls, when the first tick is at `from` and the last at `to`.
fn pixel(ticks: &[f64], position: f64, from: i32, to: i32) -> i32 {
    let fraction = (position - ticks[0]) / (ticks[ticks.len() - 1] - ticks[0]);
    from + (fraction * f64::from(to - from)).round() as i32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn labels_stay_text_and_follow_the_theme() {
        let svg = bars("<b>\"", "ms", &[("<script>", 2.0), ("lost", f64::NAN)]);
        assert!(
            svg.contains("&lt;script&gt;") && !svg.contains("<b>") && !svg.contains("lost"),
            "{svg}"
        );
        assert!(svg.contains("currentColor") && svg.contains("2.00 ms"));
    }

    #[test]
    fn ticks_enclose_the_data() {
        assert_eq!(
            Axis::Linear("").ticks([3.0, 2900.0].into_iter()),
            [0.0, 500.0, 1000.0, 1500.0, 2000.0, 2500.0, 3000.0]
        );
        let axis = Axis::Logarithmic("");
        let texts: Vec<_> = axis
            .ticks([3.2, 5.7].into_iter())
            .into_iter()
            .map(|tick| axis.tick_text(tick))
            .collect();
        assert_eq!(texts, ["1,000", "10k", "100k", "1M"]);
        assert!(
            lines("", axis, Axis::Linear(""), &[("empty", vec![(0.0, 0.0)])]).ends_with("</svg>")
        );
    }
}
