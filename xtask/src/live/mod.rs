//! Builds what runs kernels in the page. docs/live.md lists the files.

pub mod engine;
mod licences;
mod sources;

use std::fs;

use anyhow::{Context, Result};

use crate::{command, files, node, setup};

const SITE: &str = "target/live/site";
/// Packing takes seconds, so this outlasts `SITE`.
const COMPILER: &str = "target/live/compiler";
const IN_BOOK: &str = "target/book/live";
/// It takes the place of `book/live/page.js`, and a page that has it expects all the rest.
const LAST: &str = "page.js";

/// Fills `target/live/site`.
pub fn build() -> Result<()> {
    // First, so that a missing Node.js is told before the long wait.
    command::run(node::script("pack-clang")?.args(["--", &format!("../{COMPILER}")]))?;
    let engine = engine::build()?;

    let site = files::root().join(SITE);
    if site.exists() {
        fs::remove_dir_all(&site)?;
    }
    copy_all(COMPILER, SITE)?;
    fs::copy(&engine.file, site.join("engine.wasm"))?;
    sources::write(SITE)?;
    command::run(node::script("bundle")?.args(["--", &format!("../{SITE}")]))?;
    licences::write(SITE, &engine.packages)
}

pub fn add_to_book() -> Result<()> {
    copy_all(SITE, IN_BOOK)
}

/// Whether mdBook has written a book, and it is still static.
pub fn is_missing_from_book() -> bool {
    let size = |folder| fs::metadata(files::root().join(folder).join(LAST)).map(|file| file.len());
    size(IN_BOOK).is_ok_and(|now| size(SITE).is_ok_and(|live| live != now))
}

/// `cargo xtask live-speed`
pub fn speed() -> Result<()> {
    command::run(setup::mdbook()?.arg("build"))?;
    build()?;
    add_to_book()?;
    command::run(&mut node::script("bench")?)
}

fn copy_all(from: &str, to: &str) -> Result<()> {
    let mut paths = files::under(from, "");
    paths.sort_by_key(|path| *path == format!("{from}/{LAST}"));
    for path in paths {
        let copy = files::root().join(path.replacen(from, to, 1));
        copy.parent().map_or(Ok(()), fs::create_dir_all)?;
        fs::copy(files::root().join(&path), &copy)
            .with_context(|| format!("cannot copy {path}"))?;
    }
    Ok(())
}
