//! Lays a report out as one HTML page, which loads nothing and runs nothing.

use first_kernel_lessons::lesson::counted;
use first_kernel_views::escape_html;

use super::advice;
use super::conclusions::{Conclusion, DEBUG_WARNING, Topic};
use super::data::Report;
use super::exhibits::{self, Exhibit};

pub fn render(report: &Report) -> String {
    let mut notices = String::new();
    if let Some(caption) = &report.recorded {
        notices += &notice(&format!("This is the book's run, not your machine. {caption}."));
    }
    if report.debug_build {
        notices += &notice(DEBUG_WARNING);
    }
    let (mut summary, mut sections) = (String::new(), String::new());
    for (number, topic) in (1..).zip(Topic::ALL) {
        let conclusion = topic.conclude(report);
        let headline = escape_html(&conclusion.headline);
        summary += &format!("<li><a href=\"#part-{number}\">{headline}</a></li>\n");
        sections += &section(number, &conclusion, &exhibits::of(topic, report));
    }
    let mut instructions = String::new();
    for line in advice::for_machine(report) {
        instructions += &format!("<li>{}</li>\n", escape_html(&line));
    }
    format!(
        r#"<!DOCTYPE html>
<html lang="en-GB">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>{card}: a First Kernel report</title>
<style>
{style}</style>
</head>
<body>
<main>
<h1>{card}</h1>
<p class="aside">A <cite>First Kernel</cite> report, against {threads}. Times are medians
of warm runs, and every result was checked.</p>
{notices}<h2>What to do</h2>
<ul class="summary">
{instructions}</ul>
<h2>What was measured</h2>
<ol class="summary">
{summary}</ol>
{sections}<p>To put the same question to a job of your own, edit <code>examples/my_job.rs</code>.
See appendix H.</p>
</main>
</body>
</html>
"#,
        card = escape_html(&report.card),
        threads = counted(report.cpu_threads, "CPU thread"),
        style = include_str!("style.css"),
    )
}

fn notice(text: &str) -> String {
    format!("<p class=\"notice\">{}</p>\n", escape_html(text))
}

fn section(number: usize, conclusion: &Conclusion, exhibit: &Exhibit) -> String {
    let row = |tag: &str, cells: &[String]| {
        let cells = cells.iter().map(|cell| format!("<{tag}>{}</{tag}>", escape_html(cell)));
        format!("<tr>{}</tr>\n", cells.collect::<String>())
    };
    let tags = ["th"].into_iter().chain(std::iter::repeat("td"));
    format!(
        r#"<section id="part-{number}">
<h2>{number}. {title}</h2>
<p><strong>{headline}</strong> {evidence}</p>
<figure>{plot}<figcaption class="aside">{method}</figcaption></figure>
<details><summary>The times in ms, with the middle half of the runs in brackets</summary>
<table>
{rows}</table>
</details>
</section>
"#,
        title = escape_html(exhibit.title),
        headline = escape_html(&conclusion.headline),
        evidence = escape_html(&conclusion.evidence),
        plot = exhibit.plot,
        method = escape_html(&exhibit.method),
        rows = tags.zip(&exhibit.table).map(|(tag, cells)| row(tag, cells)).collect::<String>(),
    )
}
