//! Makes rustc's PTX as fast as CUDA C++'s, and points its lines at the reader's code.
//!
//! Each step leaves alone what it does not recognise. Only `arrays` and `remainder` change a result.

mod arrays;
mod comparisons;
mod lines;
mod panics;
mod remainder;
mod shared;

use std::fmt::Write;

use first_kernel_ptx::attached::MADE_BY_RUSTC;

const END_OF_HEADER: &str = ".address_size 64\n";

/// `paths` are rustc's names for the reader's files.
pub fn finish(assembly: &str, paths: &[&str]) -> String {
    let mut lines = lines::read(assembly, paths);
    let arrays = arrays::declare_once(&mut lines);
    let mut sites = panics::Sites::default();
    let mut text = format!("{MADE_BY_RUSTC}\n");
    let mut rest = &lines[..];
    while let Some(open) = rest.iter().position(|line| line.text == "{")
        && let Some(length) = rest[open..].iter().position(|line| line.text == "}")
    {
        text.extend(rest[..=open].iter().flat_map(|line| [&line.text, "\n"]));
        let body = shared::name_the_space(&rest[open + 1..open + length]);
        let body = comparisons::make_early(&body);
        let body = remainder::make_exact(&body);
        text += &sites.shorten(&body);
        rest = &rest[open + length..];
    }
    text.extend(rest.iter().flat_map(|line| [&line.text, "\n"]));
    after_header(&text, &(arrays + &sites.declarations()))
}

/// Shipped PTX may be given any name, so this step comes last.
pub fn name_files(ptx: &str, names: &[&str]) -> String {
    let (mut texts, mut directives) = (String::new(), String::new());
    for (index, name) in names.iter().enumerate() {
        texts += &panics::file_name(index + 1, name);
        let name = name.replace('\\', "/").replace(|c| c == '"' || !(' '..='~').contains(&c), "_");
        let _ = writeln!(directives, "\t.file\t{} \"{name}\"", index + 1);
    }
    after_header(ptx, &texts) + &directives
}

fn after_header(ptx: &str, declarations: &str) -> String {
    ptx.replacen(END_OF_HEADER, &format!("{END_OF_HEADER}{declarations}"), 1)
}
