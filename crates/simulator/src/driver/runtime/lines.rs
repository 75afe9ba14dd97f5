//! The lines of the host's code.

use std::sync::Arc;

use first_kernel_compilation::{normalise, source_text};

use super::Runtime;
use crate::driver::pointers::{FromWord, Text};
use crate::driver::process::Origin;
use crate::source::{Passage, Sources};
use crate::{Finding, Site, Thread, attach_source};

pub struct Line {
    file: String,
    number: u32,
    /// The result of its call is used.
    pub reads_result: bool,
    /// Its access is volatile or atomic.
    pub polls: bool,
    pub is_in_destructor: bool,
}

impl Runtime {
    /// The program describes a site with a letter, its line and its file, as in `r 12 add.cu`.
    pub fn line_at(&mut self, site: u64) -> Option<Arc<Line>> {
        if let Some(known) = self.lines.get(&site) {
            return Some(known.clone());
        }
        // SAFETY: a site is null, or a C string that lasts.
        let text = unsafe { Text::from_word(site) }.read().ok()?;
        let [letter, number, file] = Vec::from_iter(text.splitn(3, ' '))[..] else { return None };
        let [reads_result, polls, is_in_destructor] = ['r', 'p', 'd'].map(|it| letter.contains(it));
        let (file, number) = (file.into(), number.parse().ok()?);
        let line = Line { file, number, reads_result, polls, is_in_destructor };
        Some(self.lines.entry(site).or_insert(Arc::new(line)).clone())
    }
}

impl Line {
    pub fn key(&self) -> String {
        format!("{}:{}", self.file, self.number)
    }

    /// It is made as a kernel's is, so that a report quotes the lines of one file together.
    fn passage(&self) -> Option<Passage> {
        let text = normalise(&source_text(&std::fs::read(&self.file).ok()?));
        let sources = Sources::new(&attach_source("", &self.file, &text), &[(1, &self.file)]);
        sources.passage(1, self.number).cloned()
    }
}

impl Finding {
    /// Adds a line of the host's code, if the program has said which it is.
    pub(in crate::driver) fn add_line(&mut self, origin: &Origin, text: &str) -> bool {
        let Some(line) = &origin.line else { return false };
        self.sites.push(Site {
            file: line.file.clone(),
            line: Some(line.number),
            ptx_line: 0,
            thread: Thread { block: [0; 3], thread: [0; 3] },
            text: text.into(),
            access: None,
            passage: line.passage(),
        });
        true
    }
}
