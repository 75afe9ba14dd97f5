//! What mdBook lets pass: typed listings and times, missing files and anchors, dead links.

use std::collections::BTreeSet;

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use crate::files;

/// Only commands for the reader to type may be written out in a chapter.
const TYPED_LANGUAGES: [&str; 2] = ["sh", "powershell"];
/// Marks a line whose time is a supposition, not a measurement.
const SUPPOSED: &str = "<!-- supposed -->";

/// A file's text, if it exists. Tests supply their own files.
pub type Reader<'a> = &'a dyn Fn(&str) -> Option<String>;

pub fn chapters(read: Reader) -> Vec<String> {
    let summary = read("book/SUMMARY.md").unwrap_or_default();
    links(&summary).iter().map(|link| files::resolve("book/SUMMARY.md", link)).collect()
}

pub fn problems_in_chapter(path: &str, read: Reader) -> Vec<String> {
    let Some(text) = read(path) else { return vec![format!("{path} is missing")] };
    let mut problems = [
        typed_listings(&text),
        typed_times(&text),
        broken_includes(path, &text, read),
        unknown_examples(&text, read),
    ]
    .concat();
    problems.extend(dead_links(path, &text, read));
    problems.into_iter().map(|problem| format!("{path}: {problem}")).collect()
}

/// The files that a chapter includes, each with its anchor.
pub fn includes(path: &str, text: &str) -> Vec<(String, Option<String>)> {
    let directives =
        text.split("{{#").skip(1).filter_map(|rest| rest.split_once("}}")?.0.split_once(' '));
    let targets = directives.map(|(_, target)| {
        target
            .trim()
            .split_once(':')
            .map_or((target.trim(), None), |(file, anchor)| (file, Some(anchor)))
    });
    targets.map(|(file, anchor)| (files::resolve(path, file), anchor.map(Into::into))).collect()
}

fn broken_includes(path: &str, text: &str, read: Reader) -> Vec<String> {
    let problem = |(file, anchor): (String, Option<String>)| {
        let Some(contents) = read(&file) else {
            return Some(format!("includes {file}, which is missing"));
        };
        let anchor = anchor?;
        let has = |marker: &str| {
            contents.lines().any(|line| line.trim_end().ends_with(&format!("{marker}: {anchor}")))
        };
        (!has("ANCHOR") || !has("ANCHOR_END")).then(|| format!("{file} has no anchor `{anchor}`"))
    };
    includes(path, text).into_iter().filter_map(problem).collect()
}

fn typed_listings(text: &str) -> Vec<String> {
    let mut problems = Vec::new();
    let mut language = None;
    for event in Parser::new_ext(text, Options::ENABLE_TABLES) {
        match event {
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) => {
                language = Some(info.split(',').next().unwrap_or_default().to_owned())
            }
            Event::Start(Tag::CodeBlock(CodeBlockKind::Indented)) => language = Some(String::new()),
            Event::End(TagEnd::CodeBlock) => language = None,
            Event::Html(html) if html.contains("<pre") => {
                problems.push("a listing is typed in a <pre>".into())
            }
            Event::Text(code)
                if language
                    .as_deref()
                    .is_some_and(|language| !TYPED_LANGUAGES.contains(&language)) =>
            {
                let is_typed = |line: &&str| {
                    !(line.is_empty() || line.starts_with("{{#include ") && line.ends_with("}}"))
                };
                problems.extend(
                    code.lines()
                        .map(str::trim)
                        .find(is_typed)
                        .map(|line| format!("a listing is typed, not included: `{line}`")),
                );
            }
            _ => {}
        }
    }
    problems
}

fn typed_times(text: &str) -> Vec<String> {
    let has_time = |line: &&str| {
        let words: Vec<&str> = line.split(|c: char| !c.is_alphanumeric()).collect();
        words
            .windows(2)
            .any(|pair| pair[0].parse::<u64>().is_ok() && ["ms", "µs", "ns"].contains(&pair[1]))
    };
    text.lines()
        .filter(|line| !line.contains(SUPPOSED))
        .filter(has_time)
        .map(|line| format!("a time is typed, not recorded: `{line}`"))
        .collect()
}

fn unknown_examples(text: &str, read: Reader) -> Vec<String> {
    let names = text
        .split("--example ")
        .skip(1)
        .filter_map(|rest| rest.split(|c: char| !c.is_alphanumeric() && c != '_').next());
    let is_missing = |name: &&str| {
        *name != "NAME"
            && read(&format!("examples/{name}.rs"))
                .or_else(|| read(&format!("examples/{name}/main.rs")))
                .is_none()
    };
    names.filter(is_missing).map(|name| format!("there is no example `{name}`")).collect()
}

pub fn dead_links(path: &str, text: &str, read: Reader) -> Vec<String> {
    let is_dead = |link: &String| {
        let (file, fragment) = link.split_once('#').unwrap_or((link, ""));
        let target = if file.is_empty() {
            path.into()
        } else if read(&files::resolve(path, file)).is_some() {
            files::resolve(path, file)
        } else {
            files::resolve(path, &file.replace(".html", ".md"))
        };
        // Only the book's own folder is published.
        let leaves_book = path.starts_with("book/") && !target.starts_with("book/");
        leaves_book
            || read(&target).is_none_or(|contents| {
                !fragment.is_empty() && !anchors(&contents).contains(fragment)
            })
    };
    let internal = links(text).into_iter().filter(|link| !link.contains("://"));
    internal.filter(is_dead).map(|link| format!("the link to `{link}` is dead")).collect()
}

fn links(text: &str) -> Vec<String> {
    let markdown = Parser::new_ext(text, Options::ENABLE_TABLES).filter_map(|event| match event {
        Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
            Some(dest_url.into_string())
        }
        _ => None,
    });
    markdown.chain(attribute_values(text, " href")).chain(attribute_values(text, " src")).collect()
}

fn attribute_values(text: &str, name: &str) -> Vec<String> {
    text.split(&format!("{name}=\""))
        .skip(1)
        .filter_map(|rest| rest.split('"').next())
        .map(Into::into)
        .collect()
}

/// The ids that mdBook gives the headings, and those written as HTML.
pub fn anchors(text: &str) -> BTreeSet<String> {
    let mut anchors = BTreeSet::from_iter(attribute_values(text, " id"));
    let mut heading: Option<String> = None;
    for event in Parser::new(text) {
        match (event, &mut heading) {
            (Event::Start(Tag::Heading { .. }), _) => heading = Some(String::new()),
            (Event::Text(part) | Event::Code(part), Some(title)) => *title += &part,
            (Event::End(TagEnd::Heading(_)), _) => {
                let id = heading.take().unwrap_or_default().trim().to_lowercase().replace(' ', "-");
                anchors.insert(id.replace(|c: char| !c.is_alphanumeric() && !"-_".contains(c), ""));
            }
            _ => {}
        }
    }
    anchors
}
