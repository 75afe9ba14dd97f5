//! How PTX spells symbols, types and numbers.

use crate::llvm::Type;

/// A `$` marks a symbol as the compiler's own, such as a string's.
pub fn symbol(name: &str) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || c == '_';
    if name.chars().all(is_plain) && !name.starts_with(|c: char| c.is_ascii_digit()) {
        return name.into();
    }
    let mut spelt = String::from("$");
    for c in name.chars() {
        match is_plain(c) {
            true => spelt.push(c),
            false => spelt += &format!("${:x}", u32::from(c)),
        }
    }
    spelt
}

/// The narrowest width of PTX's arithmetic that holds the type.
pub fn width(ty: &Type) -> u32 {
    ty.bits().next_power_of_two().max(16)
}

/// Such as `u8` or `f32`.
pub fn in_memory(ty: &Type) -> String {
    format!("{}{}", if ty.is_float() { 'f' } else { 'u' }, ty.bytes * 8)
}

/// The type for a `mov` or a `selp`.
pub fn in_register(ty: &Type) -> String {
    format!("{}{}", if ty.is_float() { 'f' } else { 'b' }, width(ty))
}

pub fn literal(bits: u64, ty: &Type) -> String {
    match (ty.is_float(), ty.bits()) {
        (true, 32) => format!("0f{:08X}", bits as u32),
        (true, _) => format!("0d{bits:016X}"),
        (false, 1) => (bits & 1).to_string(),
        (false, _) => (bits as i64).to_string(),
    }
}

/// A value of which only the lowest `bits` are set.
pub fn mask(bits: u32) -> u64 {
    !u64::MAX.unbounded_shl(bits)
}
