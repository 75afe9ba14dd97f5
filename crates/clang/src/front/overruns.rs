//! Keeps an overrun of a local array that unrolling lays bare, as in `for (i = 0; i <= 4; i++) a[i]`.
//!
//! LLVM would drop the access, and all that follows from it. So a check goes before each access,
//! which makes the same one in `asm` if the index has become a constant outside the array. Every
//! other check vanishes.

use std::collections::HashMap;

use super::copies::NUMBERS;

/// The checks' definitions.
pub fn declarations() -> String {
    // LLVM declares its own functions, such as `is.constant`, where they are first used.
    let mut ir = String::new();
    for bits in [8, 16, 32, 64] {
        for (kind, ptx) in
            [("load", format!("ld.u{bits} _, [$0];")), ("store", format!("st.u{bits} [$0], 0;"))]
        {
            ir += &format!(
                "define internal void @check.{kind}.{bits}(ptr %at, i64 %index, i64 %length) alwaysinline {{
  %is_known = call i1 @llvm.is.constant.i64(i64 %index)
  %is_outside = icmp uge i64 %index, %length
  %is_both = and i1 %is_known, %is_outside
  br i1 %is_both, label %outside, label %end
outside:
  call void asm sideeffect \"{ptx}\", \"l\"(ptr captures(none) %at) nounwind willreturn memory(argmem: read, inaccessiblemem: readwrite)
  br label %end
end:
  ret void
}}\n"
            );
        }
    }
    ir
}

/// The check for a line that loads or stores an element of a local array of numbers.
pub fn check(
    line: &str,
    addresses: &HashMap<&str, &str>,
    variables: &HashMap<&str, (&str, &str)>,
) -> Option<String> {
    let kind = match line {
        _ if line.starts_with("  store ") => "store",
        _ if line.contains(" = load ") => "load",
        _ => return None,
    };
    let (_, operands) = line.split_once(", ptr ")?;
    let pointer = operands.split(',').next()?;
    let (_, address) = addresses.get(pointer)?.split_once('[')?;
    let [length, "x", element, "ptr", array, "i64", "0", "i64", index, ..] =
        address.split([' ', ',', ']']).filter(|word| !word.is_empty()).collect::<Vec<_>>()[..]
    else {
        return None;
    };
    let (_, bytes) = NUMBERS.into_iter().find(|(name, _)| *name == element)?;
    // The first row of a matrix has the matrix's address, and may serve to reach all of it.
    if variables.get(array)?.0 != format!("[{length} x {element}]") {
        return None;
    }
    let place = operands.split(',').find(|part| part.starts_with(" !dbg"))?;
    let bits = bytes * 8;
    Some(format!(
        "  call void @check.{kind}.{bits}(ptr {pointer}, i64 {index}, i64 {length}),{place}"
    ))
}
