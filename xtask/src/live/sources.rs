//! The kernels and exercises that the page runs with no compiler, and their PTX.

use std::collections::BTreeSet;
use std::fs;
use std::io::Write;

use anyhow::Result;
use first_kernel_clang::Clang;
use first_kernel_compilation::{Error, Request};
use first_kernel_nvrtc::Nvrtc;
use first_kernel_runner::judge::Task;
use first_kernel_runner::judge::exercises::{self, Exercise};
use flate2::Compression;
use flate2::write::GzEncoder;
use serde::Serialize;
use serde_json::{Value, json};

use crate::files;
use crate::setup::{self, HAS_NVRTC};

const ORIGINALS: &str = "exercises/originals";

/// The engine's `Shipped`.
#[derive(Serialize)]
struct Builds {
    optimised: String,
    judged: Option<String>,
    checking: Result<String, String>,
}

pub fn write(site: &str) -> Result<()> {
    let nvrtc = if HAS_NVRTC { Some(Nvrtc::load(&setup::nvrtc()?)?) } else { None };
    let clang = Clang { file: Clang::set_up()? };
    let mut exercises = exercises::all();
    exercises.retain(|exercise| !exercise.is_host_code());
    let mut listed = Vec::new();
    for path in paths()? {
        let source = files::read(&path)?;
        let builds = builds(nvrtc.as_ref(), &clang, &path, &source)?;
        let ptx = builds.map(|builds| write_json(site, files::stem(&path), &builds)).transpose()?;
        let mut entry = json!({ "path": path, "source": source, "ptx": ptx });
        if let Some(exercise) = exercises.iter().find(|exercise| original_of(exercise) == path) {
            entry["exercise"] = json!(exercise.name);
            entry["solution"] = json!(write_solution(site, &clang, exercise)?);
        }
        listed.push(entry);
    }
    write_packed(&format!("{site}/sources.json.packed"), &listed)?;
    write_packed(&format!("{site}/exercises.json.packed"), &for_the_cells(exercises)?)
}

/// Gives its path in the site. That has a hash, so a browser's cache never pairs it with another
/// version of the source.
fn write_json(site: &str, stem: &str, contents: &impl Serialize) -> Result<String> {
    let text = serde_json::to_string(contents)?;
    let name = format!("ptx/{stem}-{}.json", &files::sha256(&text)[..8]);
    files::write(&format!("{site}/{name}"), &text)?;
    Ok(name)
}

/// Gzipped, because a server may not do that.
fn write_packed(path: &str, list: &impl Serialize) -> Result<()> {
    let mut packer = GzEncoder::new(Vec::new(), Compression::best());
    packer.write_all(&serde_json::to_vec(list)?)?;
    Ok(fs::write(files::root().join(path), packer.finish()?)?)
}

/// The exercises come first, so that the page finds every build for code that a kernel has too.
fn paths() -> Result<Vec<String>> {
    let mut others = BTreeSet::from_iter(files::under("kernels", ".cu"));
    for chapter in files::under("book", ".md") {
        for attribute in files::read(&chapter)?.split("data-file=\"").skip(1) {
            others.extend(attribute.split('"').next().map(String::from));
        }
    }
    others.retain(|path| !path.starts_with(ORIGINALS));
    Ok(files::under(ORIGINALS, ".cu").into_iter().chain(others).collect())
}

/// `None` leaves the file to the page's compiler, which also says what is wrong with it.
fn builds(
    nvrtc: Option<&Nvrtc>,
    clang: &Clang,
    path: &str,
    source: &str,
) -> Result<Option<Builds>> {
    // As `run` compiles it. The committed PTX is for an older card, and its counts differ a little.
    let request = Request::new(path, source);
    let optimised =
        match nvrtc.map_or_else(|| clang.compile(&request), |nvrtc| nvrtc.compile(&request)) {
            Ok(compiled) => compiled.ptx,
            Err(Error::Source { .. } | Error::NotAvailable { .. }) => return Ok(None),
            Err(error) => return Err(error.into()),
        };
    let judged = path.starts_with(ORIGINALS).then(|| clang.compile(&request)).transpose()?;
    let checking = match clang.compile(&Request { optimise: false, ..request }) {
        Ok(compiled) => Ok(compiled.ptx),
        Err(Error::NotAvailable { feature, .. }) => Err(feature),
        Err(error) => return Err(error.into()),
    };
    Ok(Some(Builds { optimised, judged: judged.map(|compiled| compiled.ptx), checking }))
}

fn original_of(exercise: &Exercise) -> String {
    format!("{ORIGINALS}/{}", exercise.file)
}

/// Gives the path of its PTX in the site.
fn write_solution(site: &str, clang: &Clang, exercise: &Exercise) -> Result<String> {
    let task = Task::read(exercise, &exercises::built_in_file)?;
    let ptx = clang.compile(&Request::new(&task.solution_name, &task.solution))?.ptx;
    write_json(site, &format!("{}-solution", exercise.name), &ptx)
}

fn for_the_cells(exercises: Vec<Exercise>) -> Result<Vec<Value>> {
    let mut listed = Vec::new();
    for exercise in exercises {
        let original = files::read(&original_of(&exercise))?;
        let Exercise { name, file, chapter, title, hints, .. } = exercise;
        listed.push(json!({
            "name": name, "file": file, "chapter": chapter, "title": title, "hints": hints,
            "original": original,
        }));
    }
    Ok(listed)
}
