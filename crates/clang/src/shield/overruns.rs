//! Keeps an overrun of a local array that unrolling lays bare, as in `for (i = 0; i <= 4; i++) a[i]`.
//!
//! LLVM would drop the access, and all that follows from it. So a check goes before each access,
//! which makes the same one in `asm` if the index has become a constant outside the array. Every
//! other check vanishes.

use super::locals::Locals;
use crate::llvm::{Instruction, Kind, Op};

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

/// The check for an instruction that loads or stores an element of a local array of numbers.
pub fn check(instruction: &Instruction, locals: &Locals) -> Option<String> {
    let (kind, pointer) = match &instruction.op {
        Op::Load(access) => ("load", &access.pointer),
        Op::Store(access, _) => ("store", &access.pointer),
        _ => return None,
    };
    let Op::Address { source, base, offset, indices } = locals.definition(pointer)? else {
        return None;
    };
    let Kind::Array(length, element) = &source.kind else { return None };
    // The first row of a matrix has the matrix's address, and may serve to reach all of it.
    if element.number().is_none() || locals.variable(base)?.0.bytes != source.bytes {
        return None;
    }
    let step = element.bytes as i64;
    let index = match &indices[..] {
        [] => (offset / step).to_string(),
        [(index, by)] if (*offset, *by, index.ty.bits()) == (0, step, 64) => {
            format!("%{}", index.local()?)
        }
        _ => return None,
    };
    let (pointer, bits, place) =
        (pointer.local()?, element.bits(), instruction.text.metadata("!dbg")?);
    Some(format!(
        "call void @check.{kind}.{bits}(ptr %{pointer}, i64 {index}, i64 {length}), !dbg {place}"
    ))
}
