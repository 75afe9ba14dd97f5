//! The chapters' things to change, done as a reader would do them.

use std::collections::BTreeMap;

use rayon::prelude::*;
use xtask::files;

#[derive(serde::Deserialize)]
#[serde(deny_unknown_fields)]
struct Experiment {
    file: String,
    chapter: Option<String>,
    /// A kernel whose launches make its inputs.
    after: Option<String>,
    changes: Vec<(Vec<[String; 2]>, i32, Vec<String>)>,
}

fn check(kernel: &str, Experiment { file, chapter, after, changes }: &Experiment) {
    let mut start = files::read(file).unwrap();
    let mut flags = vec!["--profile", "--kernel", kernel];
    flags.extend(after.iter().flat_map(|earlier| ["--kernel", earlier]));
    if let Some(chapter) = chapter {
        let text = files::read(&format!("book/{chapter}.md")).unwrap();
        let beginning = format!("// launch: {kernel}<<<");
        if let Some(line) = text.split('`').find(|code| code.starts_with(&beginning)) {
            start = format!("{line}\n{}", start.replace("// launch:", "// was:"));
        }
        flags.clear();
    }
    let name = if file.ends_with(".rs") { "mine.rs" } else { "mine.cu" };
    let unchanged = (Vec::new(), 0, vec!["No mistake found".into()]);
    for (replacements, exit, phrases) in changes.iter().chain(chapter.as_ref().map(|_| &unchanged))
    {
        let (code, text) = common::run_file(name, common::edited(&start, replacements), &flags);
        assert_eq!(code, *exit, "{kernel} with {replacements:?}\n{text}");
        phrases.iter().for_each(|phrase| common::assert_has(&text, &[phrase]));
    }
}

#[test]
#[ignore = "needs NVRTC and rust-src"]
fn each_experiment_ends_as_its_chapter_says() {
    common::set_up_rust();
    let all: BTreeMap<String, Vec<Experiment>> =
        toml::from_str(include_str!("experiments.toml")).unwrap();
    all.par_iter().for_each(|(kernel, own)| own.iter().for_each(|one| check(kernel, one)));
}
