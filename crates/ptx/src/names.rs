//! The names that a reader wrote, from those that C++ or Rust gave the linker.

/// Follows the name of an array that the compiler has split into its elements.
const PIECE: &str = "_$_";
/// What `shared!` puts before an array's name.
const RUST_SHARED: &str = "shared$";
/// In a Rust symbol, the crate that a kernel's file is compiled as.
const RUST_CRATE: &str = "_6kernel";

/// The reader's name behind a linker symbol; a C name stays as it is.
pub fn demangle(symbol: &str) -> String {
    if let Some(array) = symbol.strip_prefix(RUST_SHARED) {
        return array.split('$').next().unwrap_or(array).into();
    }
    if symbol.starts_with("_RNv")
        && let Some((_, path)) = symbol.split_once(RUST_CRATE)
    {
        return words(path).last().unwrap_or(&symbol).to_string();
    }
    let symbol = symbol.split(PIECE).next().unwrap_or(symbol);
    if !symbol.starts_with("_Z") {
        return symbol.into();
    }
    let parsed = cpp_demangle::Symbol::new(symbol).ok();
    let full = parsed.and_then(|parsed| parsed.demangle(&Default::default()).ok());
    full.unwrap_or_else(|| likeliest_word(symbol).into())
}

/// A function's or variable's name without its scope, template arguments or parameters.
pub fn short_name(symbol: &str) -> String {
    let full = demangle(symbol);
    let mut outside = String::new();
    let mut depth = 0u32;
    for c in full.chars() {
        match c {
            '(' | '<' | '{' | '[' => depth += 1,
            ')' | '>' | '}' | ']' => depth = depth.saturating_sub(1),
            _ if depth == 0 => outside.push(c),
            _ => {}
        }
    }
    let mut words = outside.rsplit([':', ' ']);
    words.find(|word| !matches!(*word, "" | "const")).unwrap_or(&full).to_owned()
}

/// A kernel's name as a launch spells it, such as `maths::scale<3>`.
pub fn launch_name(symbol: &str) -> String {
    let full = demangle(symbol).replace("(anonymous namespace)::", "");
    let mut depth = 0;
    let parameters = full.rfind(|c| {
        depth += i32::from(c == ')') - i32::from(c == '(');
        c == '(' && depth == 0
    });
    full[..parameters.unwrap_or(full.len())].trim_start_matches("void ").into()
}

/// Whether a variable is one that the reader declared, and not a compiler's string or table.
pub fn is_readers(variable: &str) -> bool {
    const COMPILERS: [&str; 7] =
        ["$", "__unnamed", "__cudart", "anon_$", "panic$", "switch_$", "vtable_$"];
    let is_a_rust_librarys = variable.starts_with("_R") && !variable.contains(RUST_CRATE);
    !is_a_rust_librarys && !COMPILERS.iter().any(|start| variable.starts_with(start))
}

/// Whether the symbol is one element of an array that the compiler has split.
pub fn is_piece(symbol: &str) -> bool {
    symbol.contains(PIECE)
}

/// Of a symbol that cannot be read whole: a function's variable is named last, and all else first.
fn likeliest_word(symbol: &str) -> &str {
    let words = words(symbol);
    let word = if symbol.starts_with("_ZZ") { words.last() } else { words.first() };
    word.unwrap_or(&symbol)
}

/// The names in a symbol, each of which follows its length.
fn words(symbol: &str) -> Vec<&str> {
    let mut words = Vec::new();
    let mut rest = symbol;
    while let Some(start) = rest.find(|c: char| c.is_ascii_digit()) {
        let after = rest[start..].trim_start_matches(|c: char| c.is_ascii_digit());
        let length = rest[start..rest.len() - after.len()].parse().unwrap_or(0);
        let (word, next) = after.split_at_checked(length).unwrap_or(("", after));
        if !word.is_empty() {
            words.push(word);
        }
        rest = next;
    }
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_launch_name_has_the_scope_and_the_template_arguments() {
        assert_eq!(launch_name("_ZN5maths1kILi3EfEEvPKT0_j"), "maths::k<3, float>");
        assert_eq!(launch_name("plain"), "plain");
    }

    #[test]
    fn shared_arrays_and_kernels_get_their_own_names_back() {
        let cases = [
            ("_ZZ6reduceE4tile", "tile"),
            ("_ZZ3sumPfE7partial", "partial"),
            ("_ZZ1kE5tally_$_0", "tally"),
            ("_ZZ1kE4tile_0", "tile"),
            ("_ZZ3sumILi256EfEvPT0_E7partial", "partial"),
            ("_ZN12_GLOBAL__N_15tableE", "table"),
            ("_ZZ3sum?E7partial", "partial"),
            ("shared$tile$140", "tile"),
            ("_RNvCs1EKtwoKEMO2_6kernel1T", "T"),
            ("_RNvNvCs1EKtwoKEMO2_6kernel4look6TABLE2", "TABLE2"),
            ("_Z3addPfi", "add"),
            ("_Z3addIfEvPT_", "add"),
        ];
        for (symbol, name) in cases {
            assert_eq!(short_name(symbol), name, "{symbol}");
        }
    }
}
