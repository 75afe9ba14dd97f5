//! `cargo xtask book`. The static book comes first, and is there even if the live one fails.

use std::thread;
use std::time::Duration;

use anyhow::Result;

use crate::{command, live, setup};

const LOOK_EVERY: Duration = Duration::from_millis(300);

pub fn build() -> Result<()> {
    command::run(setup::mdbook()?.arg("build"))?;
    if live::build().inspect_err(explain).is_ok() {
        live::add_to_book()?;
    }
    Ok(())
}

pub fn serve() -> Result<()> {
    let mut mdbook = setup::mdbook()?;
    thread::spawn(|| keep_live().inspect_err(explain));
    command::run(mdbook.args(["serve", "--open"]))
}

fn keep_live() -> Result<()> {
    eprintln!(
        "The book can be read at once. What runs its kernels takes a few minutes the first time."
    );
    live::build()?;
    eprintln!("The book is live: reload the page.");
    loop {
        // mdBook empties its folder whenever a chapter changes. A copy that it cuts short is made again.
        if live::is_missing_from_book() {
            let _ = live::add_to_book();
        }
        thread::sleep(LOOK_EVERY);
    }
}

fn explain(error: &anyhow::Error) {
    eprintln!("warning: the book can be read, but its kernels will not run in the page: {error:#}");
}
