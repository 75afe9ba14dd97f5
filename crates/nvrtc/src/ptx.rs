//! The little that the compiler's side reads and changes in PTX.

const BUILT_IN_HEADER: &str = "__nv_nvrtc_builtin_header.h";

/// The name to load each kernel by.
pub fn kernels(ptx: &str) -> Vec<&str> {
    let mut symbols = Vec::new();
    for line in ptx.lines() {
        if let Some((_, rest)) = line.split_once(".entry ") {
            symbols.extend(rest.split('(').next());
        }
    }
    symbols
}

/// Such as `75`.
pub fn architecture(ptx: &str) -> &str {
    let (_, rest) = ptx.split_once(".target sm_").unwrap_or_default();
    rest.split(|c: char| !c.is_ascii_digit()).next().unwrap_or_default()
}

/// Takes this machine's folders out of the headers' paths. Their names need not even be ASCII.
pub fn without_folders(ptx: &str) -> String {
    let mut tidy = String::new();
    for line in ptx.lines() {
        match line.split_once('"') {
            Some((start, path)) if start.contains(".file") => {
                tidy += &format!("{start}\"{}", short_path(path.trim_end()));
            }
            // NVRTC numbers the calls of all its compilations, in a comment.
            _ => tidy += line.split("// callseq").next().unwrap_or_default().trim_end(),
        }
        tidy.push('\n');
    }
    tidy
}

/// `path` runs to the end of its line, so it has its closing quotation mark.
fn short_path(path: &str) -> String {
    if path.contains(BUILT_IN_HEADER) {
        return format!("{BUILT_IN_HEADER}\"");
    }
    match path.replace("\\\\", "/").rsplit_once("/include/") {
        Some((_, header)) => format!("/include/{header}"),
        None => path.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_header_from_windows_is_marked_as_a_librarys() {
        let ptx = r#".file 2 "C:\\Users\\Zo\303\253\\include/cub\\util.cuh""#;
        assert_eq!(without_folders(ptx), ".file 2 \"/include/cub/util.cuh\"\n");
    }
}
