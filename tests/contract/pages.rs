//! Links to the released pages still land, and a reader's stored edits still find their cells.

use xtask::{book_check, files};

fn page(name: &str) -> String {
    files::read(&format!("book/{name}")).unwrap()
}

#[test]
fn released_anchors_land() {
    let mut lost = Vec::new();
    for line in include_str!("anchors.txt").lines() {
        let (name, released) = line.split_once(' ').unwrap();
        let anchors = book_check::anchors(&page(name));
        let missing = released.split(' ').filter(|anchor| !anchors.contains(*anchor));
        lost.extend(missing.map(|anchor| format!("{name}#{anchor}")));
    }
    assert!(lost.is_empty(), "keep these, as <a id=\"...\"></a>: {lost:#?}");
}

/// The keys under which `web/live/ui/chapter.js` stores a page's edits.
fn keys_of_cells(name: &str) -> Vec<String> {
    let key = |rest: &str| {
        let tag = rest.split_once(">\n")?.0;
        let attribute = |name| tag.split_once(&format!("data-{name}=\""))?.1.split('"').next();
        let kernels = attribute("kernels").or_else(|| attribute("launch")?.split('<').next());
        Some(format!("{name} {} {}", attribute("file")?, kernels.unwrap_or("")).trim().to_owned())
    };
    page(name).split("<div class=\"live").skip(1).filter_map(key).collect()
}

#[test]
fn released_cells_keep_their_keys() {
    let released: Vec<&str> = include_str!("cells.txt").lines().collect();
    let is_lost = |key: &&&str| {
        let today = keys_of_cells(key.split(' ').next().unwrap());
        today.iter().filter(|other| other == *key).count()
            < released.iter().filter(|other| other == key).count()
    };
    let lost: Vec<_> = released.iter().filter(is_lost).collect();
    assert!(lost.is_empty(), "edits stored for these cells would be hidden: {lost:#?}");
}
