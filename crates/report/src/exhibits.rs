//! The plot and the table behind each conclusion.

use first_kernel_lessons::lesson::{commas, counted};
use first_kernel_lessons::timing::rounded;
use first_kernel_views::plot::{self, Axis, Layout};

use super::conclusions::Topic;
use super::data::{Arithmetic, Attempt, BlockSize, Report, Reuse, Size, Time};

pub struct Exhibit {
    pub title: &'static str,
    /// What was measured, and where the book explains it.
    pub method: String,
    /// An SVG. Everything else here is plain text.
    pub plot: String,
    /// The first row holds the headings.
    pub table: Vec<Vec<String>>,
}

/// A line's name, and how to get its time from a point.
type Line<T> = (&'static str, fn(&T) -> Option<Time>);

const MILLISECONDS: Axis = Axis::Logarithmic("ms");

pub fn of(topic: Topic, report: &Report) -> Exhibit {
    match topic {
        Topic::Time => parts(report.largest()),
        Topic::BlockSize => block_sizes(report),
        Topic::Bandwidth => bandwidth(report),
        Topic::Transfers => transfers(report),
        Topic::Size => sizes(report),
        Topic::Reuse => reuse(report),
        Topic::F32 => arithmetic("Break-even over arithmetic: f32", report, &report.arithmetic_f32),
        Topic::F64 => arithmetic("Break-even over arithmetic: f64", report, &report.arithmetic_f64),
    }
}

fn parts(size: &Size) -> Exhibit {
    let rows = [
        ("copy in", size.copy_in),
        ("kernel alone", size.kernel),
        ("copy out", size.copy_out),
        ("whole round trip", size.round_trip),
        ("CPU, one core", size.one_core),
        ("CPU, all cores", size.all_cores),
    ];
    let (plot, table) = bars(size, &rows.map(|(name, time)| (name, Attempt::Took(time))));
    let method = if size.copy_in.ms + size.copy_out.ms > size.round_trip.ms {
        "These copies were timed in other runs than the round trip, and copies vary so much that \
         they add up to more than the whole. See chapter 7."
    } else {
        "The steps of a round trip, on buffers that already exist. See chapter 7."
    };
    Exhibit { title: "Where the time goes", method: method.into(), plot, table }
}

fn transfers(report: &Report) -> Exhibit {
    let mut rows = report.techniques().to_vec();
    rows.push(("upload alone", report.transfers.floor.clone()));
    rows.push(("CPU, all cores", Attempt::Took(report.largest().all_cores)));
    let (plot, table) = bars(report.largest(), &rows);
    let method = "Whole round trips. Pageable and staged run from Vec to Vec; the others need \
        data that lives in pinned memory, and pinning it is not counted. See chapter 14.";
    Exhibit { title: "Round trips against the upload alone", method: method.into(), plot, table }
}

fn block_sizes(report: &Report) -> Exhibit {
    let n = report.largest().elements;
    let lines: [Line<BlockSize>; 2] =
        [("plain", |at| Some(at.kernel)), ("float4", |at| Some(at.float4_kernel))];
    let sweep = Sweep::new("threads in a block", &report.block_sizes, |at| at.threads, &lines);
    Exhibit {
        title: "Bandwidth against block size",
        method: format!("The kernel alone, on {}. See chapter 4.", counted(n, "element")),
        plot: sweep.bandwidths(Axis::Linear(sweep.x_label), |_| n, report.rated_gb_per_s),
        table: sweep.table(),
    }
}

fn bandwidth(report: &Report) -> Exhibit {
    let lines: [Line<Size>; 2] =
        [("plain", |at| Some(at.kernel)), ("float4", |at| Some(at.float4_kernel))];
    let sweep = Sweep::new("elements", &report.sizes, |at| at.elements, &lines);
    Exhibit {
        title: "Bandwidth against array size",
        method: format!(
            "The kernel alone, at 12 bytes an element. Small arrays time only the launch. \
             Up to {} fit in the L2 cache, and may pass the rating. See chapter 13.",
            counted(report.l2_cache_bytes / 12_000 * 1000, "element")
        ),
        plot: sweep.bandwidths(Axis::Logarithmic(sweep.x_label), |n| n, report.rated_gb_per_s),
        table: sweep.table(),
    }
}

fn sizes(report: &Report) -> Exhibit {
    let lines: [Line<Size>; 4] = [
        ("CPU, all cores", |at| Some(at.all_cores)),
        ("pageable round trip", |at| Some(at.round_trip)),
        ("mapped round trip", |at| at.mapped.time()),
        ("CPU, one core", |at| Some(at.one_core)),
    ];
    let method = "One addition, from host memory to host memory. See chapters 7 and 14.";
    Sweep::new("elements", &report.sizes, |at| at.elements, &lines)
        .race("Break-even over size", method.into())
}

fn reuse(report: &Report) -> Exhibit {
    let lines: [Line<Reuse>; 2] = [
        ("CPU, all cores", |at| Some(at.all_cores)),
        ("pageable round trip", |at| Some(at.round_trip)),
    ];
    let method = format!(
        "Additions on {}, each using the last one's result, between one copy in and one \
         copy out. Neither side fuses its steps. See chapter 15.",
        counted(report.sweep_elements, "element")
    );
    Sweep::new("steps", &report.reuse, |at| at.steps, &lines).race("Break-even over reuse", method)
}

fn arithmetic(title: &'static str, report: &Report, points: &[Arithmetic]) -> Exhibit {
    let lines: [Line<Arithmetic>; 3] = [
        ("CPU, all cores", |at| Some(at.all_cores)),
        ("pageable round trip", |at| Some(at.round_trip)),
        ("launch and wait, no copies", |at| Some(at.launch_and_wait)),
    ];
    let method = format!(
        "Fused multiply-adds (FMAs) on each of {}. Both sides read and write memory once, \
         and the CPU uses its vector instructions. See chapter 13.",
        counted(report.sweep_elements, "element")
    );
    Sweep::new("FMAs an element", points, |at| at.rounds, &lines).race(title, method)
}

fn bars(size: &Size, rows: &[(&str, Attempt)]) -> (String, Vec<Vec<String>>) {
    let timed = rows.iter().filter_map(|(name, attempt)| Some((*name, attempt.time()?.ms)));
    let title = format!("Adding {}", counted(size.elements, "pair"));
    let mut table = vec![vec!["what".into(), "time".into()]];
    table.extend(rows.iter().map(|(name, attempt)| match attempt {
        Attempt::Took(time) => vec![name.to_string(), cell(Some(*time))],
        Attempt::Skipped(reason) => {
            vec![name.to_string(), format!("skipped: {reason}")]
        }
    }));
    (plot::bars(&title, "ms", &timed.collect::<Vec<_>>()), table)
}

fn cell(time: Option<Time>) -> String {
    time.map_or("skipped".into(), |Time { ms, middle_half: (low, high) }| {
        format!("{} ({} to {})", rounded(ms), rounded(low), rounded(high))
    })
}

/// Several times at each x.
struct Sweep {
    x_label: &'static str,
    names: Vec<&'static str>,
    rows: Vec<(usize, Vec<Option<Time>>)>,
}

impl Sweep {
    fn new<T>(x_label: &'static str, points: &[T], x: fn(&T) -> usize, lines: &[Line<T>]) -> Self {
        let row = |point| (x(point), lines.iter().map(|(_, time)| time(point)).collect());
        let names = lines.iter().map(|(name, _)| *name).collect();
        Self { x_label, names, rows: points.iter().map(row).collect() }
    }

    fn race(&self, title: &'static str, method: String) -> Exhibit {
        let (x, series) = (Axis::Logarithmic(self.x_label), self.series(|_, time| time.ms));
        let plot = Layout::Narrow.lines("Time: lower is better", x, MILLISECONDS, &series);
        Exhibit { title, method, plot, table: self.table() }
    }

    fn bandwidths(&self, x: Axis, elements: impl Fn(usize) -> usize, rated: Option<f64>) -> String {
        let mut series = self.series(|x, time| time.gb_per_s(elements(x), 12));
        let level = |rated| self.rows.iter().map(|(x, _)| (*x as f64, rated)).collect();
        series.extend(rated.map(|rated| ("rated", level(rated))));
        Layout::Narrow.lines("Bandwidth: higher is better", x, Axis::Linear("GB/s"), &series)
    }

    fn series(&self, y: impl Fn(usize, Time) -> f64) -> Vec<(&'static str, Vec<(f64, f64)>)> {
        let points = |line: usize| -> Vec<_> {
            let point =
                |(x, times): &(usize, Vec<Option<Time>>)| Some((*x as f64, y(*x, times[line]?)));
            self.rows.iter().filter_map(point).collect()
        };
        let series = self.names.iter().enumerate().map(|(line, name)| (*name, points(line)));
        series.filter(|(_, points)| !points.is_empty()).collect()
    }

    fn table(&self) -> Vec<Vec<String>> {
        let headings = [self.x_label].into_iter().chain(self.names.iter().copied());
        let rows = self.rows.iter().map(|(x, times)| {
            [commas(x)].into_iter().chain(times.iter().copied().map(cell)).collect()
        });
        [headings.map(String::from).collect()].into_iter().chain(rows).collect()
    }
}
