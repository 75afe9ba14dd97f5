//! The book's exercises, or a teacher's own.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use first_kernel_runner::array::ReadFile;
use first_kernel_runner::judge::Task;
use first_kernel_runner::judge::exercises::{self, Exercise};

use crate::run::data;
use crate::source::read;

pub struct Course {
    /// `None` for the book's own, which the command carries.
    pub folder: Option<PathBuf>,
    pub exercises: Vec<Exercise>,
}

impl Course {
    pub fn open(folder: Option<&Path>) -> Result<Self> {
        let Some(folder) = folder else {
            return Ok(Self { folder: None, exercises: exercises::all() });
        };
        let list = folder.join("exercises.toml");
        let parse = || exercises::parse(&read(&list)?);
        let exercises = parse().with_context(|| format!("cannot read {}", list.display()))?;
        let is_the_books = |one: &Exercise| exercises::all().iter().any(|own| own.file == one.file);
        for exercise in exercises.iter().filter(|one| one.is_host_code()) {
            ensure!(
                is_the_books(exercise),
                "`{}` is in host code, and a course's own exercises are kernels",
                exercise.name
            );
        }
        Ok(Self { folder: Some(folder.into()), exercises })
    }

    pub fn task(&self, exercise: &Exercise) -> Result<Task> {
        let Some(folder) = &self.folder else {
            return Task::read(exercise, &exercises::built_in_file);
        };
        Task::read(exercise, &|name| {
            let path = folder.join(name);
            let text = path.try_exists()?.then(|| read(&path)).transpose();
            text.with_context(|| format!("cannot read {}", path.display()))
        })
    }

    /// A case's `file("name")` starts at the course's folder.
    pub fn data_files(&self) -> Option<Box<ReadFile>> {
        self.folder.clone().map(data::reader)
    }
}
