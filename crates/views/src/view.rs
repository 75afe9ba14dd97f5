//! A result that a notebook displays.

use std::fmt;

use crate::html::escape_html;

/// Something to show: HTML in a notebook, and plain text through `Display` anywhere else.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct View {
    pub(crate) html: String,
    text: String,
}

/// evcxr reads its markers from our output, so text from a kernel must not contain one.
pub fn defused(text: &str) -> String {
    text.replace("EVCXR_", "EVCXR\u{2060}_")
}

impl View {
    /// This view with another below it. A cell shows only its last value.
    #[must_use]
    pub fn and(&self, below: Self) -> Self {
        Self { html: self.html.clone() + &below.html, text: self.text.clone() + &below.text }
    }

    /// evcxr calls this on the last value of a cell.
    pub fn evcxr_display(&self) {
        let html = format!("<div>{}</div>", self.html);
        for (kind, content) in [("text/html", html.as_str()), ("text/plain", self.text.trim_end())]
        {
            println!("EVCXR_BEGIN_CONTENT {kind}\n{}\nEVCXR_END_CONTENT", defused(content));
        }
    }

    #[doc(hidden)]
    pub fn add(&mut self, html: &str, text: &str) {
        self.html += html;
        self.text.extend([text, "\n"]);
    }

    /// As an image, because Jupyter strips inline SVG from a notebook that it has not run itself.
    /// An image cannot know the page's theme, so its ink is a grey that shows on white and on black.
    #[doc(hidden)]
    pub fn drawing(&mut self, svg: &str, description: &str, text: &str) {
        let svg = svg.replacen("<svg ", "<svg color=\"#787878\" ", 1);
        self.image("image/svg+xml", svg.as_bytes(), description, text);
    }

    /// Images that follow one another stand side by side, where there is room.
    #[doc(hidden)]
    pub fn image(&mut self, media_type: &str, file: &[u8], description: &str, text: &str) {
        let mut source = format!("data:{media_type},");
        for &byte in file {
            if byte.is_ascii_alphanumeric() || b"=/.-".contains(&byte) {
                source.push(byte.into());
            } else {
                source += &format!("%{byte:02X}");
            }
        }
        let description = escape_html(description);
        let style = "vertical-align:top;margin:0 1em .6em 0";
        self.add(&format!("<img alt=\"{description}\" style=\"{style}\" src=\"{source}\">"), text);
    }

    #[doc(hidden)]
    pub fn heading(&mut self, text: &str) {
        self.add(&format!("<p><b>{}</b></p>", escape_html(text)), text);
    }

    #[doc(hidden)]
    pub fn paragraph(&mut self, text: &str) {
        let parts = text.split('`').map(escape_html).enumerate();
        let html = parts.map(
            |(index, part)| if index % 2 == 1 { format!("<code>{part}</code>") } else { part },
        );
        self.add(&format!("<p>{}</p>", String::from_iter(html)), text);
    }

    #[doc(hidden)]
    pub fn mistake(&mut self, text: &str) {
        self.report(text, "#d64f5c");
    }

    #[doc(hidden)]
    pub fn warning(&mut self, text: &str) {
        self.report(text, "#c98a12");
    }

    #[doc(hidden)]
    pub fn listing(&mut self, text: &str) {
        self.add(&format!("<pre>{}</pre>", escape_html(text)), text);
    }

    fn report(&mut self, text: &str, colour: &str) {
        let style = format!(
            "border-left:4px solid {colour};padding:.4em .8em;margin:.6em 0;white-space:pre-wrap"
        );
        self.add(&format!("<pre style=\"{style}\">{}</pre>", escape_html(text)), text);
    }

    /// Each row starts with its heading.
    #[doc(hidden)]
    pub fn table(&mut self, rows: &[Vec<String>]) {
        let width = |column: usize| {
            rows.iter()
                .filter_map(|row| row.get(column))
                .map(|cell| cell.chars().count())
                .max()
                .unwrap_or(0)
        };
        let html_row = |row: &Vec<String>| {
            let cells = row.iter().enumerate().map(|(index, cell)| {
                format!("<{0}>{1}</{0}>", if index == 0 { "th" } else { "td" }, escape_html(cell))
            });
            format!("<tr>{}</tr>", cells.collect::<String>())
        };
        let text_row = |row: &Vec<String>| {
            row.iter()
                .enumerate()
                .map(|(index, cell)| format!("{cell:>0$}", width(index)))
                .collect::<Vec<_>>()
                .join("  ")
        };
        let html: String = rows.iter().map(html_row).collect();
        self.add(
            &format!("<table style=\"margin-left:0\">{html}</table>"),
            &rows.iter().map(text_row).collect::<Vec<_>>().join("\n"),
        );
    }
}

impl fmt::Display for View {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.text.trim_end())
    }
}

/// evcxr falls back on `Debug` after it has had to compile a cell twice.
impl fmt::Debug for View {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_from_a_kernel_stays_text() {
        let (mut view, hostile) = (View::default(), "\"><script>");
        view.heading(hostile);
        view.mistake(hostile);
        view.paragraph(&format!("`{hostile}`"));
        view.table(&[vec![hostile.into()]]);
        view.drawing(&crate::plot::bars(hostile, "ms", &[(hostile, 1.0)]), hostile, hostile);
        assert!(
            !view.html.contains("<script")
                && view.html.matches("&quot;&gt;&lt;script&gt;").count() == 5,
            "{}",
            view.html
        );
    }
}
