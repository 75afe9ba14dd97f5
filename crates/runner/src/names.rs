//! The JSON's names for the variants of an enum.

use std::fmt::Debug;

/// Writes `OutOfBounds` as `out-of-bounds`.
pub fn kebab_case(variant: impl Debug) -> String {
    let mut text = String::new();
    for letter in format!("{variant:?}").chars() {
        if letter.is_uppercase() && !text.is_empty() {
            text.push('-');
        }
        text.push(letter.to_ascii_lowercase());
    }
    text
}
