//! Everything that an `#include` can name without a search on disk.

use crate::lexer::included;
use crate::stand_ins;
use first_kernel_compilation::{File, Header, last_part};

/// The reader's headers, then ours. `files` starts with the source.
pub fn all(files: &[File], has_nvidias: bool) -> Vec<Header> {
    let mut headers = Vec::new();
    for file in &files[1..] {
        let text = format!("#line 1 \"{}\"\n{}", file.path, file.text);
        headers.push(Header { name: file.name.into(), text });
    }
    let mut others = other_spellings(files);
    others.extend(stand_ins::all(has_nvidias));
    for file in files {
        for name in file.text.lines().filter_map(included) {
            others.extend(stand_ins::for_host_library(name));
        }
    }
    for header in others {
        if !headers.iter().any(|earlier| earlier.name == header.name) {
            headers.push(header);
        }
    }
    headers
}

/// NVRTC matches a name letter for letter, but `util/a.h` may be included as `a.h` from beside it,
/// or as `../util/a.h`.
fn other_spellings(files: &[File]) -> Vec<Header> {
    let mut spellings = Vec::new();
    for file in files {
        for line in file.text.lines() {
            let Some(name) = included(line).filter(|_| line.contains('"')) else { continue };
            let mut namesakes =
                files[1..].iter().filter(|header| last_part(header.name) == last_part(name));
            if let (Some(only), None) = (namesakes.next(), namesakes.next()) {
                let text = format!("#include \"{}\"\n", only.name);
                spellings.push(Header { name: name.into(), text });
            }
        }
    }
    spellings
}
