//! Everything that is made from other files: one pass both updates it and finds it stale.

use anyhow::{Result, ensure};
use first_kernel_compilation::Request;
use first_kernel_host::precompiled;
use first_kernel_lessons::recording::{Recording, Row};
use first_kernel_nvrtc::Nvrtc;
use first_kernel_report::Report;
use first_kernel_views::{commas, escape_html};

use crate::{excerpts, files, outputs, plots, quoted, recordings, rust_ptx, setup, traces};

/// Readers edit these, so their shipped PTX is the original's and may differ.
pub const READERS_KERNELS: [&str; 2] = ["kernels/scratch.cu", "kernels/my_job.cu"];

/// The calculator needs every digit of this recording, to give the break-evens that it gives.
const CALCULATORS: &str = "resident_break_even";

pub struct Generator {
    pub check: bool,
    pub only: Vec<String>,
}

/// The paths that were out of date.
type Stale = Vec<String>;

pub fn run(generator: &Generator) -> Result<()> {
    let mut stale = ptx(generator)?;
    stale.extend(rust_kernels(generator)?);

    stale.extend(from_recordings(generator)?);
    for path in outputs::all() {
        stale.extend(generator.update(&path, || outputs::fresh(&path))?);
    }
    ensure!(
        !generator.check || stale.is_empty(),
        "these are stale: {}\nhelp: run `cargo xtask generate`",
        stale.join(", ")
    );
    Ok(())
}

impl Generator {
    fn update(
        &self,
        path: &str,
        contents: impl FnOnce() -> Result<String>,
    ) -> Result<Option<String>> {
        if !self.only.is_empty() && !self.only.iter().any(|part| path.contains(part)) {
            return Ok(None);
        }
        let contents = contents()?;
        if files::read(path).is_ok_and(|old| old == contents) {
            return Ok(None);
        }
        if !self.check {
            files::write(path, &contents)?;
            eprintln!("wrote {path}");
        }
        Ok(Some(path.into()))
    }
}

fn ptx(generator: &Generator) -> Result<Stale> {
    if !cfg!(all(target_os = "linux", target_arch = "x86_64")) {
        eprintln!(
            "skipped: the shipped PTX is made and compared only on x86-64 Linux, by the pinned NVRTC"
        );
        return Ok(Vec::new());
    }
    let nvrtc = Nvrtc::load(&setup::nvrtc()?)?;
    let mut stale = Vec::new();
    for kernel in files::under("kernels", ".cu") {
        if !(generator.check && READERS_KERNELS.contains(&kernel.as_str())) {
            stale.extend(generator.update(&files::ptx_of(&kernel), || {
                Ok(precompiled::generate(&nvrtc, &kernel, &files::read(&kernel)?)?)
            })?);
        }
    }
    // The simulator's own tests need no compiler, so their PTX is kept beside its source.
    for kernel in files::under("crates/simulator/tests/kernels", ".cu") {
        let ptx = || {
            let source = files::read(&kernel)?;
            Ok(nvrtc.compile(&Request::new(&kernel, &source))?.ptx)
        };
        stale.extend(generator.update(&kernel.replace(".cu", ".ptx"), ptx)?);
    }
    stale.extend(generator.update(traces::PATH, || traces::fresh(&nvrtc))?);
    Ok(stale)
}

fn rust_kernels(generator: &Generator) -> Result<Stale> {
    let mut stale = Vec::new();
    for kernel in rust_ptx::kernels()? {
        stale.extend(generator.update(&files::ptx_of(&kernel), || rust_ptx::current(&kernel))?);
    }
    Ok(stale)
}

/// Each recording as a block to include and as numbers to quote, and the excerpts and plots.
pub fn from_recordings(generator: &Generator) -> Result<Stale> {
    let mut stale = Vec::new();
    let recordings = recordings::all()?;
    for (name, recording) in recordings.iter().filter(|(_, recording)| !recording.card.is_empty()) {
        stale.extend(
            generator.update(&format!("book/generated/{name}.md"), || Ok(block(recording)))?,
        );
        stale.extend(
            generator.update(&format!("book/generated/{name}.txt"), || {
                Ok(numbers(recording, as_quoted))
            })?,
        );
    }
    if let Some((_, recording)) = recordings.iter().find(|(name, _)| name == "report") {
        stale.extend(generator.update("book/report.html", || Ok(Report::of(recording)?.page()))?);
    }
    if let Some((name, recording)) = recordings.iter().find(|(name, _)| name == CALCULATORS) {
        let path = format!("book/generated/{name}.exact.txt");
        stale.extend(
            generator.update(&path, || Ok(numbers(recording, |row| row.value.to_string())))?,
        );
    }
    let figure = |name: &str, wanted: &str| {
        let (_, recording) = recordings.iter().find(|(known, _)| known == name)?;
        figures(recording, as_quoted)
            .into_iter()
            .find(|(anchor, _)| anchor == wanted)
            .map(|(_, text)| text)
    };
    for page in quoted::PAGES {
        stale.extend(generator.update(page, || quoted::refresh(&files::read(page)?, figure))?);
    }
    for plan in files::under("book/excerpts", ".toml") {
        let path = format!("book/generated/{}.excerpt.md", files::stem(&plan));
        if excerpts::is_of_recording(&plan)? {
            let excerpt = || Ok(block(&excerpts::cut(&plan, &recordings)?));
            stale.extend(generator.update(&path, excerpt)?);
        }
    }
    for plan in files::under("book/plots", ".toml") {
        let path = format!("book/generated/{}.svg", files::stem(&plan));
        stale.extend(generator.update(&path, || plots::draw(&plan, &recordings))?);
    }
    Ok(stale)
}

fn block(recording: &Recording) -> String {
    let (caption, command, output) =
        (escape_html(&recording.caption()), &recording.command, recording.output.join("\n"));
    format!(
        "<div class=\"recorded\">\n<p class=\"card\">{caption}</p>\n\n````console\n$ {command}\n{output}\n````\n\n</div>\n"
    )
}

/// Prose quotes two digits of a time, because the third changes from run to run.
fn as_quoted(row: &Row) -> String {
    if row.is_exact || !["ms", "µs", "ns"].contains(&row.unit.as_str()) || !row.value.is_normal() {
        return row.number();
    }
    let two_digits: f64 = format!("{:.1e}", row.value).parse().unwrap_or(row.value);
    let decimals = (1 - two_digits.abs().log10().floor() as i32).max(0) as usize;
    commas(format!("{two_digits:.decimals$}"))
}

/// An anchor for each row of the recording's table, named after its section and label.
fn figures(recording: &Recording, number: fn(&Row) -> String) -> Vec<(String, String)> {
    let mut figures =
        vec![("card".into(), recording.card.clone()), ("cpu".into(), recording.cpu.clone())];
    for row in &recording.rows {
        let anchor = format!("{}--{}", slug(&row.section), slug(&row.label));
        if figures.iter().all(|(earlier, _)| *earlier != anchor) {
            figures.push((anchor, format!("{} {}", number(row), row.unit).trim().into()));
        }
    }
    figures
}

fn numbers(recording: &Recording, number: fn(&Row) -> String) -> String {
    let anchored = |(anchor, figure)| format!("ANCHOR: {anchor}\n{figure}\nANCHOR_END: {anchor}\n");
    figures(recording, number).into_iter().map(anchored).collect()
}

fn slug(text: &str) -> String {
    let text = text.replace(',', "").to_lowercase();
    text.split(|c: char| !c.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join("-")
}
