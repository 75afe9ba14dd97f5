//! The types of the kernels' parameters, from the debug information.

use std::collections::HashMap;

use first_kernel_types::debug::{Entry, Member, Types};
use first_kernel_types::{Number, Obstacle, Signatures};

use super::metadata::{Metadata, Node, id};
use super::model::Function;

pub fn types(metadata: &Metadata) -> Types {
    Types(metadata.0.iter().filter_map(|(&id, node)| Some((id, entry(node, metadata)?))).collect())
}

pub fn of(functions: &[Function], metadata: &Metadata, types: &Types) -> Signatures {
    // By the function, and by the parameter's number from 1.
    let mut names = HashMap::new();
    for node in metadata.0.values() {
        if let Some(number) = node.number("arg") {
            names.insert((node.link("scope"), number), node.string("name"));
        }
    }

    let mut signatures = Signatures::new();
    for kernel in functions.iter().filter(|function| function.is_kernel) {
        let program = kernel.heading.metadata("!dbg").and_then(id);
        let Some(ty) = metadata.get(program).and_then(|node| metadata.get(node.link("type")))
        else {
            continue;
        };
        // The result's type comes first.
        let parameters = metadata.list(ty, "types").into_iter().enumerate().skip(1);
        let parameter =
            |(number, id)| types.parameter(names.remove(&(program, number)).flatten(), id);
        signatures.insert(kernel.name.into(), parameters.map(parameter).collect());
    }
    signatures
}

/// `None` if it is no type.
fn entry(node: &Node, metadata: &Metadata) -> Option<Entry> {
    let is_basic = node.kind == "!DIBasicType";
    let tag = node.value("tag").or(is_basic.then_some(""))?;
    let (name, of) = (node.string("name").unwrap_or_default(), node.link("baseType"));
    let bytes = node.number("size").unwrap_or(0) / 8;
    let elements = || metadata.list(node, "elements").into_iter().filter_map(|id| metadata.get(id));
    Some(match tag.trim_start_matches("DW_TAG_") {
        _ if is_basic => Entry::of_number(name, bytes, number(node.value("encoding"), bytes)),
        "enumeration_type" => Entry::of_number(name, bytes, Number::integer(bytes, true)),
        "typedef" => Entry::Alias { name, of },
        "const_type" => Entry::Qualified { is_const: true, of },
        "volatile_type" | "restrict_type" => Entry::Qualified { is_const: false, of },
        "pointer_type" | "reference_type" => Entry::Pointer(of),
        "array_type" => {
            let lens = elements().map(|dimension| dimension.number("count").unwrap_or(0));
            Entry::Array { of, lens: lens.collect() }
        }
        _ if node.has_flag("DIFlagFwdDecl") => Entry::Incomplete { name },
        "union_type" => Entry::Opaque { name, bytes, obstacle: Obstacle::Union },
        "structure_type" | "class_type"
            if elements().any(|member| member.has_flag("DIFlagBitField")) =>
        {
            Entry::Opaque { name, bytes, obstacle: Obstacle::BitField }
        }
        "structure_type" | "class_type" => {
            let is_stored = |member: &&Node| {
                member.kind == "!DIDerivedType" && !member.has_flag("DIFlagStaticMember")
            };
            let place = |member: &Node| Member {
                name: member.string("name"),
                offset: member.number("offset").unwrap_or(0) / 8,
                of: member.link("baseType"),
            };
            Entry::Struct {
                name,
                bytes,
                members: elements().filter(is_stored).map(place).collect(),
            }
        }
        _ => return None,
    })
}

fn number(encoding: Option<&str>, bytes: usize) -> Option<Number> {
    match encoding?.trim_start_matches("DW_ATE_") {
        "boolean" => Some(Number::Bool),
        "float" => Number::float(bytes),
        "signed" | "signed_char" => Number::integer(bytes, true),
        "unsigned" | "unsigned_char" => Number::integer(bytes, false),
        _ => None,
    }
}
