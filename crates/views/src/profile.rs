//! A profile, with its costly lines tinted.

use first_kernel_sim::Profile;

use crate::html::escape_html;
use crate::view::View;

/// Faint enough for light text and for dark.
const COSTLY: &str = "display:inline-block;min-width:100%;background:#c98a1233";

/// The profile's text, with the costly lines marked in colour too.
pub fn profile(profile: &Profile) -> View {
    let mut lines = Vec::new();
    for row in profile.rows() {
        let text = escape_html(&row.text);
        lines.push(match row.is_costly {
            true => format!("<span style=\"{COSTLY}\">{text}</span>"),
            false => text,
        });
    }
    let mut view = View::default();
    let html = format!("<pre style=\"white-space:pre;overflow-x:auto\">{}</pre>", lines.join("\n"));
    view.add(&html, &profile.to_string());
    view
}
