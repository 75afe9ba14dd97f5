//! `first-kernel check` and `first-kernel hint`: which files to judge, and what to print.
//!
//! A kernel is run on the simulator against its reference solution. Host code is built into a small
//! program, whose driver calls are held to the exercise's rules. Nothing writes to a reader's file.

mod answer;
mod checkout;
mod course;
mod export;
mod host;
mod marks;

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use first_kernel_clang::Clang;
use first_kernel_runner::judge::exercises::{self, Exercise};
use first_kernel_runner::judge::verdict::{Judgement, Reason};
use first_kernel_words::visible;
use rayon::prelude::*;

use crate::source::read;
use checkout::checkout;
use course::Course;
use export::Export;

const POLL: Duration = Duration::from_millis(150);

#[derive(clap::Args)]
pub struct Options {
    /// One exercise; without it, all of them
    name: Option<String>,
    /// Take the exercises, and by default the answers too, from a teacher's own folder
    #[arg(long, value_name = "FOLDER")]
    course: Option<PathBuf>,
    /// Judge this file instead of the one in exercises/
    #[arg(long, requires = "name")]
    file: Option<PathBuf>,
    /// Take the files from this folder instead of exercises/
    #[arg(long, conflicts_with = "file")]
    folder: Option<PathBuf>,
    /// Take the answers from this file, which the page's "Export my work" has saved
    #[arg(long, value_name = "FILE.json", conflicts_with_all = ["file", "folder", "rust", "watch"])]
    export: Option<PathBuf>,
    /// Judge the kernels that you have written in Rust, in exercises/rust/
    #[arg(long, conflicts_with = "file")]
    rust: bool,
    /// Judge again each time the file is saved
    #[arg(long)]
    watch: bool,
    /// Print the verdicts as JSON
    #[arg(long, conflicts_with = "watch")]
    json: bool,
}

/// Returns whether everything asked about is solved.
pub fn run(options: &Options) -> Result<bool> {
    let course = &Course::open(options.course.as_deref())?;
    let mut exercises = match &options.name {
        Some(name) => vec![exercises::find(&course.exercises, name)?],
        None => course.exercises.clone(),
    };
    if options.rust {
        exercises.retain(|exercise| exercise.in_rust);
        ensure!(
            !exercises.is_empty(),
            "that exercise has no file in exercises/rust/. For a kernel of your own, give --file"
        );
    }
    let read_export = |path: &PathBuf| {
        Export::read(path).with_context(|| format!("cannot read {}", path.display()))
    };
    let export = options.export.as_ref().map(read_export).transpose()?;
    if export.is_some() {
        exercises.retain(|exercise| !exercise.is_host_code());
        ensure!(!exercises.is_empty(), "that exercise is in host code, which the page cannot run");
    }
    let paths =
        exercises.iter().map(|exercise| options.path_of(exercise)).collect::<Result<Vec<_>>>()?;
    if let Some(file) = &options.file {
        ensure!(file.is_file(), "there is no file {}", file.display());
    }
    if exercises.iter().any(|exercise| !exercise.is_host_code()) {
        Clang::find_or_install().context("a kernel must be compiled to be judged")?;
    }
    if options.watch {
        for (exercise, path) in exercises.iter().zip(&paths) {
            watch(course, exercise, path, options.name.is_some())?;
        }
        return Ok(true);
    }
    let judgements = exercises
        .par_iter()
        .zip(&paths)
        .map(|(exercise, path)| match &export {
            Some(export) => export.judge(course, exercise),
            None => judge(course, exercise, path),
        })
        .collect::<Result<Vec<_>>>()?;
    let first_unsolved = judgements.iter().position(|judgement| !judgement.is_solved());
    if options.json {
        println!("{}", marks::as_json(&exercises, &judgements)?);
        return Ok(first_unsolved.is_none());
    }
    if options.name.is_none() {
        print_progress(&exercises, &judgements);
    }
    if let Some(index) = first_unsolved.or(options.name.is_some().then_some(0)) {
        print_verdict(course, &exercises[index], &paths[index], &judgements[index]);
    }
    Ok(first_unsolved.is_none())
}

pub fn hint(course: Option<&Path>, name: &str, count: usize) -> Result<()> {
    let course = Course::open(course)?;
    let exercise = exercises::find(&course.exercises, name)?;
    let total = exercise.hints.len();
    for (index, hint) in exercise.hints.iter().take(count).enumerate() {
        println!("Hint {} of {total}: {}\n", index + 1, visible(hint));
    }
    if count < total {
        println!("For more: {} {}", hint_command(&course, &exercise), count + 1);
    } else if course.folder.is_some() {
        println!("There are no more hints.");
    } else {
        println!("That was the last hint. The book's appendix has the solution.");
    }
    Ok(())
}

impl Options {
    fn path_of(&self, exercise: &Exercise) -> Result<PathBuf> {
        if let Some(file) = self.file.as_ref().or(self.export.as_ref()) {
            return Ok(file.clone());
        }
        let folder = self
            .folder
            .clone()
            .or(self.course.clone())
            .or_else(|| Some(checkout()?.join("exercises")));
        let folder = folder.context("there is no exercises/ folder here: run this in the book's folder, or give --file or --folder")?;
        ensure!(folder.is_dir(), "there is no folder {}", folder.display());
        if self.rust {
            return Ok(folder.join("rust").join(format!("{}.rs", exercise.name)));
        }
        Ok(folder.join(&exercise.file))
    }
}

fn hint_command(course: &Course, exercise: &Exercise) -> String {
    let program = if checkout().is_some() { "cargo run --" } else { "first-kernel" };
    let flag = course.folder.as_ref().map(|folder| format!(" --course {folder:?}"));
    format!("{program} hint{} {}", flag.unwrap_or_default(), exercise.name)
}

/// An error means that no verdict could be reached, through no fault of the file.
fn judge(course: &Course, exercise: &Exercise, path: &Path) -> Result<Judgement> {
    let name = path.display().to_string();
    Ok(match read(path) {
        Err(error) => Judgement::failed(Reason::Unreadable, format!("cannot read {name}: {error}")),
        Ok(source) if exercise.is_host_code() => host::judge(exercise, &name, &source)?,
        Ok(source) => answer::judge(course, exercise, &name, &source)?,
    })
}

/// Returns once the exercise is solved, unless it is the only one being watched.
fn watch(course: &Course, exercise: &Exercise, path: &Path, forever: bool) -> Result<()> {
    loop {
        // Comparing contents copes with editors that save by renaming, and with shared folders.
        let judged = read(path).ok();
        let judgement = judge(course, exercise, path)?;
        print_verdict(course, exercise, path, &judgement);
        if judgement.is_solved() && !forever {
            return Ok(());
        }
        println!("Watching {}. Press Ctrl+C to stop.\n", visible(&path.display().to_string()));
        while read(path).ok().is_none_or(|now| Some(now) == judged) {
            std::thread::sleep(POLL);
        }
    }
}

fn print_progress(exercises: &[Exercise], judgements: &[Judgement]) {
    for (exercise, judgement) in exercises.iter().zip(judgements) {
        let mark = if judgement.is_solved() { 'x' } else { ' ' };
        let aside = if judgement.warnings.is_empty() { "" } else { " (with a warning)" };
        let chapter =
            exercise.chapter.map(|number| format!("chapter {number:<3} ")).unwrap_or_default();
        println!("[{mark}] {:<16} {chapter}{}{aside}", exercise.name, visible(&exercise.title));
    }
    let solved = judgements.iter().filter(|judgement| judgement.is_solved()).count();
    println!("\n{solved} of {} solved.\n", exercises.len());
}

fn print_verdict(course: &Course, exercise: &Exercise, path: &Path, judgement: &Judgement) {
    for warning in &judgement.warnings {
        eprintln!("{warning}\n");
    }
    match &judgement.verdict {
        Ok(()) => println!("`{}` is solved.", exercise.name),
        Err(failure) => {
            let text =
                format!("`{}` is not solved yet: {}\n\n{failure}", exercise.name, path.display());
            println!("{}", visible(&text));
            if !exercise.hints.is_empty() {
                println!("\nFor a hint: {}", hint_command(course, exercise));
            }
        }
    }
}
