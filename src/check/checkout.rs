//! Finds the book's folder.

use std::path::PathBuf;

/// The book's folder, if the working folder is in it. The path is relative, to keep messages short.
pub fn checkout() -> Option<PathBuf> {
    let depth = std::env::current_dir()
        .ok()?
        .ancestors()
        .position(|folder| folder.join("exercises/exercises.toml").is_file())?;
    Some(std::iter::repeat_n("..", depth).collect())
}
