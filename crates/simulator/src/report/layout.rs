//! Lays a finding out as a compiler's error.

use std::fmt;
use std::ops::Range;

use annotate_snippets::{Annotation, AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use super::{Finding, FindingKind, Site};
use crate::source::Passage;

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let level = match self.kind {
            FindingKind::NotSimulated => Level::ERROR.with_name("not simulated"),
            _ if self.is_warning => Level::WARNING,
            _ => Level::ERROR,
        };
        f.write_str(&self.render(level))
    }
}

impl Finding {
    /// The same report, for what is no mistake.
    #[cfg(feature = "driver")]
    pub(crate) fn as_note(&self) -> String {
        self.render(Level::NOTE)
    }

    fn render(&self, level: Level) -> String {
        let mut group = Group::with_title(level.primary_title(&self.title));
        let (quotes, unquoted) = quote(&self.sites);
        if quotes.is_empty()
            && let Some(Site { file, line: Some(line), .. }) = self.sites.first()
        {
            group = group.element(Origin::path(format!("{file}:{line}")));
        }
        for (passage, annotations) in quotes {
            let snippet = Snippet::source(&*passage.text).line_start(passage.first_line as usize);
            group = group.element(snippet.path(&passage.file).annotations(annotations));
        }
        for site in unquoted {
            let place = site
                .line
                .map_or(format!("PTX line {}", site.ptx_line), |line| format!("line {line}"));
            group = group.element(Level::NOTE.message(format!("at {place}, {}", site.text)));
        }
        group = group.elements(self.notes.iter().map(|note| Level::NOTE.message(note)));
        if !self.help.is_empty() {
            group = group.element(Level::HELP.message(&self.help));
        }
        first_kernel_words::visible(&Renderer::plain().render(&[group]))
    }
}

type Quote<'a> = (&'a Passage, Vec<Annotation<'a>>);

/// Each passage with the sites in it, and the sites whose text is not known.
fn quote(sites: &[Site]) -> (Vec<Quote<'_>>, Vec<&Site>) {
    let (mut quotes, mut unquoted) = (Vec::<Quote>::new(), Vec::new());
    for site in sites {
        let found = site.passage.as_ref().zip(site.line);
        let Some((passage, span)) =
            found.and_then(|(passage, line)| Some((passage, span_of_line(passage, line)?)))
        else {
            unquoted.push(site);
            continue;
        };
        let kind =
            if quotes.is_empty() { AnnotationKind::Primary } else { AnnotationKind::Context };
        let annotation = kind.span(span).label(&site.text);
        match quotes.iter_mut().find(|(known, _)| *known == passage) {
            Some((_, annotations)) => annotations.push(annotation),
            None => quotes.push((passage, vec![annotation])),
        }
    }
    (quotes, unquoted)
}

/// The code on a line, without its indentation or a comment after it.
fn span_of_line(passage: &Passage, line: u32) -> Option<Range<usize>> {
    let mut lines = passage.text.split_inclusive('\n');
    let start: usize =
        lines.by_ref().take(line.checked_sub(passage.first_line)? as usize).map(str::len).sum();
    let text = lines.next()?;
    let code = text
        .rsplit_once("//")
        .filter(|(_, comment)| !comment.contains('"'))
        .map_or(text, |(code, _)| code)
        .trim_end();
    Some(start + code.len() - code.trim_start().len()..start + code.len())
}
