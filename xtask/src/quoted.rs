//! The measured figures in the README and the manual.
//!
//! Each is a link to its recording, with the figure's anchor for a title:
//! `[0.2 ms](book/generated/race.md "section--label")`.

use anyhow::{Context, Result};
use pulldown_cmark::{Event, Options, Parser, Tag};

use crate::files;

pub const PAGES: [&str; 2] = ["README.md", "docs/measuring.md"];

/// The page, with the text of each such link taken from `figure(recording, anchor)`.
pub fn refresh(page: &str, figure: impl Fn(&str, &str) -> Option<String>) -> Result<String> {
    let (mut fresh, mut done) = (String::new(), 0);
    for (event, span) in Parser::new_ext(page, Options::ENABLE_TABLES).into_offset_iter() {
        if let Event::Start(Tag::Link { dest_url, title, .. }) = event
            && dest_url.contains("book/generated/")
            && !title.is_empty()
        {
            let text = figure(files::stem(&dest_url), &title);
            let text = text.with_context(|| format!("{dest_url} has no figure `{title}`"))?;
            fresh += &format!("{}[{text}]({dest_url} \"{title}\")", &page[done..span.start]);
            done = span.end;
        }
    }
    Ok(fresh + &page[done..])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_figures_text_changes_and_an_unknown_one_is_refused() {
        let figure =
            |name: &str, anchor: &str| (anchor == "copy").then(|| format!("2 ms in {name}"));
        let page =
            |text| format!("[a](book/generated/a.md), [{text}](book/generated/race.md \"copy\").");
        assert_eq!(refresh(&page("1 ms"), figure).unwrap(), page("2 ms in race"));
        assert!(refresh(&page("1 ms").replace("copy", "gone"), figure).is_err());
    }
}
