//! The kernels' parameters: how `#[kernel]` saw them written, and how rustc laid out their types.

use first_kernel_compilation::Error;
use first_kernel_dwarf::DebugInfo;
use first_kernel_types::debug::{Entry, Id, Types};
use first_kernel_types::{Declaration, Kind, Layout, Obstacle, Signatures};

/// The kernel's name, `value`, `input`, `output` or `raw`, a size and the declaration follow.
const COMMENT: &str = "//@parameter ";
/// How many structs a search goes into.
const MAX_DEPTH: usize = 16;

/// `assembly` is that of a debug build.
pub fn read(assembly: &str) -> Result<Signatures, Error> {
    // LLVM ends a debug build with a label outside any function, which is not PTX.
    let code = String::from_iter(
        assembly.split_inclusive('\n').filter(|line| !line.starts_with("$L__sec_end")),
    );
    let ascii = code.replace(|c: char| !c.is_ascii(), "_");
    let info = first_kernel_dwarf::read(&ascii).map_err(Error::damaged)?;
    let mut signatures =
        Signatures::from_iter(info.kernels.keys().map(|name| (name.clone(), Vec::new())));
    for comment in assembly.lines().filter_map(|line| line.trim().strip_prefix(COMMENT)) {
        let undescribed = || Error::damaged(format!("it does not describe `{comment}`"));
        let (kernel, rest) = comment.split_once(' ').ok_or_else(undescribed)?;
        let parameters = signatures.get_mut(kernel).ok_or_else(undescribed)?;
        parameters.push(parameter(&info, kernel, rest).ok_or_else(undescribed)?);
    }
    Ok(signatures)
}

fn parameter(info: &DebugInfo, kernel: &str, comment: &str) -> Option<Declaration> {
    let [kind, bytes, text] = Vec::from_iter(comment.splitn(3, ' '))[..] else { return None };
    let (name, written) = text.split_once(": ")?;
    let raw_name = format!("__raw_{}", name.trim_start_matches("r#"));
    let &(_, mut id) =
        info.kernels[kernel].iter().find(|(known, _)| known.as_ref() == Some(&raw_name))?;
    let (is_buffer, mut element) = (kind != "value", written);
    if is_buffer {
        id = pointee(&info.types, id)?;
        element = written.split_once(['[', '<'])?.1.strip_suffix([']', '>'])?;
    }

    // DWARF has no definition for a type of no size.
    let empty = Layout {
        name: String::new(),
        bytes: 0,
        kind: Kind::Opaque(Obstacle::NoNumbers),
        fields: Vec::new(),
        parts: Vec::new(),
    };
    let mut layout = Layout { name: element.into(), ..info.types.layout(id).unwrap_or(empty) };
    let has_atomic = has_cell(&info.types, id, 0);
    if has_atomic && layout.fields.len() == 1 {
        layout.kind = Kind::Number;
    }
    let is_written = is_buffer && (has_atomic || kind != "input");
    (bytes.parse() == Ok(layout.bytes)).then(|| {
        Declaration::in_rust(
            text.into(),
            name.into(),
            is_buffer,
            is_written,
            kind == "output",
            layout,
        )
    })
}

/// The `T` of a `NonNull<T>`.
fn pointee(types: &Types, mut id: Id) -> Option<Id> {
    for _ in 0..MAX_DEPTH {
        match types.get(id)? {
            Entry::Pointer(to) => return Some(*to),
            Entry::Struct { members, .. } => id = members.first()?.of,
            _ => return None,
        }
    }
    None
}

/// Only what lies in an `UnsafeCell` can change behind a `&`, and each atomic has one.
fn has_cell(types: &Types, id: Id, depth: usize) -> bool {
    match types.get(id).filter(|_| depth < MAX_DEPTH) {
        Some(Entry::Struct { name, .. }) if name.starts_with("UnsafeCell<") => true,
        Some(Entry::Struct { members, .. }) => {
            members.iter().any(|member| has_cell(types, member.of, depth + 1))
        }
        Some(Entry::Array { of, .. }) => has_cell(types, *of, depth + 1),
        _ => false,
    }
}
