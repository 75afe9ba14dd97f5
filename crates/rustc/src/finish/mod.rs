//! Makes rustc's PTX as fast as CUDA C++'s, and points its lines at the reader's code.
//!
//! `lines`, `arrays`, `orderings` and `remainder` decide a report or a result, so each refuses code that it does
//! not recognise. The other passes only gain speed, and leave such code as it is.

mod arrays;
mod comparisons;
mod lines;
mod orderings;
mod panics;
mod remainder;
mod shared;
#[cfg(test)]
mod tests;

use std::fmt::Write;

use first_kernel_compilation::{Error, Request};
use first_kernel_ptx::attached::MADE_BY_RUSTC;

const END_OF_HEADER: &str = ".address_size 64\n";

/// `paths` are rustc's names for the reader's files.
pub fn finish(assembly: &str, ir: &str, paths: &[&str]) -> Result<String, Error> {
    // NVIDIA's assembler refuses anything but ASCII, and Rust allows more in a name.
    let ascii = |text: &str| text.replace(|c: char| !c.is_ascii(), "_");
    let (assembly, paths) = (ascii(assembly), Vec::from_iter(paths.iter().map(|path| ascii(path))));
    let module = first_kernel_ptx::parse(&assembly)?;
    let arrays = arrays::Copied::in_module(&module)?;
    let orderings = orderings::Orderings::read(ir, &module)?;
    let mut sites = panics::Sites::default();
    let text = first_kernel_ptx::rewrite(&assembly, |function, body| {
        let mut lines = lines::read(function, body, &paths)?;
        arrays.use_in(&mut lines);
        shared::name_the_space(&mut lines);
        orderings.restore(&mut lines);
        let mut lines = comparisons::make_early(&lines);
        remainder::make_exact(&mut lines)?;
        Ok::<_, Error>(sites.shorten(&lines))
    })?;
    if !text.contains(END_OF_HEADER) {
        return Err(Error::damaged("it has no `.address_size`"));
    }
    Ok(after_header(
        &format!("{MADE_BY_RUSTC}\n{text}"),
        &(arrays.declarations() + &sites.declarations()),
    ))
}

/// Shipped PTX may be given any name, so this step comes last.
pub fn name_files(ptx: &str, request: &Request) -> String {
    let (mut texts, mut directives) = (String::new(), String::new());
    for (index, name) in request.files().iter().map(|file| file.name).enumerate() {
        texts += &panics::file_name(index + 1, name);
        let name = name.replace('\\', "/").replace(|c| c == '"' || !(' '..='~').contains(&c), "_");
        let _ = writeln!(directives, "\t.file\t{} \"{name}\"", index + 1);
    }
    after_header(ptx, &texts) + &directives
}

fn after_header(ptx: &str, declarations: &str) -> String {
    ptx.replacen(END_OF_HEADER, &format!("{END_OF_HEADER}{declarations}"), 1)
}
