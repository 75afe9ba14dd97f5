//! The types of kernels' parameters, from the DWARF that NVRTC and rustc put in a debug build's PTX.

#![forbid(unsafe_code)]

use std::collections::BTreeMap;

use first_kernel_ptx::{self as ptx, names::demangle};
use first_kernel_types::debug::{Entry, Id, Member, Types};
use first_kernel_types::{Number, Obstacle};
use gimli::{AttributeValue, DwAt, EndianSlice, LittleEndian};

type Bytes<'a> = EndianSlice<'a, LittleEndian>;

#[derive(Default)]
pub struct DebugInfo {
    pub types: Types,
    /// The name and the type of each parameter, under its kernel's name in the PTX.
    pub kernels: BTreeMap<String, Vec<(Option<String>, Id)>>,
}

/// The error says what is wrong with the PTX.
pub fn read(text: &str) -> Result<DebugInfo, String> {
    let module = ptx::parse(text).map_err(|error| error.to_string())?;
    let section = |name| module.section(name).map_err(|error| error.to_string());
    let (abbreviations, entries) = (section(".debug_abbrev")?, section(".debug_info")?);
    let nodes =
        nodes(&abbreviations, &entries).map_err(|error| format!("invalid DWARF: {error}"))?;

    let mut info = DebugInfo::default();
    let is_kernel =
        |name: &str| module.functions.iter().any(|one| one.is_kernel && one.name == name);
    for node in &nodes {
        let symbol = node.symbol.as_ref().or(node.name.as_ref());
        let children = Vec::from_iter(node.children.iter().map(|&child| &nodes[child]));
        if node.tag != gimli::DW_TAG_subprogram {
            info.types.0.extend(entry(node, &children).map(|entry| (node.offset, entry)));
        } else if let Some(symbol) = symbol.filter(|symbol| node.has_code && is_kernel(symbol)) {
            let parameters =
                children.iter().filter(|child| child.tag == gimli::DW_TAG_formal_parameter);
            info.kernels
                .insert(symbol.clone(), parameters.map(|one| (one.name.clone(), one.of)).collect());
        }
    }
    Ok(info)
}

/// The attributes that we use of one DWARF entry.
struct Node {
    tag: gimli::DwTag,
    offset: usize,
    children: Vec<usize>,
    name: Option<String>,
    symbol: Option<String>,
    of: Id,
    bytes: Option<usize>,
    encoding: Option<gimli::DwAte>,
    /// A member's offset. A static member has none.
    start: Option<usize>,
    is_bit_field: bool,
    /// The length of one dimension of an array.
    len: Option<usize>,
    has_code: bool,
}

fn nodes(abbreviations: &[u8], entries: &[u8]) -> gimli::Result<Vec<Node>> {
    let abbreviations = gimli::DebugAbbrev::new(abbreviations, LittleEndian);
    let mut units = gimli::DebugInfo::new(entries, LittleEndian).units();
    let mut nodes: Vec<Node> = Vec::new();
    while let Some(unit) = units.next()? {
        let abbreviations = unit.abbreviations(&abbreviations)?;
        let mut cursor = unit.entries(&abbreviations);
        let mut ancestors: Vec<usize> = Vec::new();
        while let Some((deeper, entry)) = cursor.next_dfs()? {
            ancestors.truncate(ancestors.len().saturating_add_signed(deeper - 1));
            let index = nodes.len();
            if let Some(&parent) = ancestors.last() {
                nodes[parent].children.push(index);
            }
            ancestors.push(index);
            nodes.push(node(&unit, entry)?);
        }
    }
    Ok(nodes)
}

fn node(
    unit: &gimli::UnitHeader<Bytes>,
    entry: &gimli::DebuggingInformationEntry<Bytes>,
) -> gimli::Result<Node> {
    let (mut attributes, mut values) = (entry.attrs(), Vec::new());
    while let Some(attribute) = attributes.next()? {
        values.push((attribute.name(), attribute.value()));
    }
    let value =
        |name: DwAt| values.iter().find(|(known, _)| *known == name).map(|(_, value)| *value);
    let number = |name| usize::try_from(value(name)?.udata_value()?).ok();
    let text = |name| match value(name)? {
        AttributeValue::String(bytes) => Some(String::from_utf8_lossy(bytes.slice()).into_owned()),
        _ => None,
    };
    let in_section = |offset: gimli::UnitOffset| Some(offset.to_debug_info_offset(unit)?.0);

    let start = match value(gimli::DW_AT_data_member_location).and_then(|at| at.exprloc_value()) {
        Some(expression) => match expression.operations(unit.encoding()).next()? {
            Some(gimli::Operation::PlusConstant { value }) => usize::try_from(value).ok(),
            _ => None,
        },
        None => number(gimli::DW_AT_data_member_location),
    };
    Ok(Node {
        tag: entry.tag(),
        offset: in_section(entry.offset()).unwrap_or_default(),
        children: Vec::new(),
        name: text(gimli::DW_AT_name),
        symbol: text(gimli::DW_AT_linkage_name).or(text(gimli::DW_AT_MIPS_linkage_name)),
        of: match value(gimli::DW_AT_type) {
            Some(AttributeValue::UnitRef(offset)) => in_section(offset),
            Some(AttributeValue::DebugInfoRef(offset)) => Some(offset.0),
            _ => None,
        },
        bytes: number(gimli::DW_AT_byte_size),
        encoding: match value(gimli::DW_AT_encoding) {
            Some(AttributeValue::Encoding(encoding)) => Some(encoding),
            _ => None,
        },
        start,
        is_bit_field: value(gimli::DW_AT_bit_size).is_some(),
        len: number(gimli::DW_AT_count)
            .or_else(|| number(gimli::DW_AT_upper_bound)?.checked_add(1)),
        has_code: value(gimli::DW_AT_low_pc).is_some(),
    })
}

/// `None` if it is no type.
fn entry(node: &Node, children: &[&Node]) -> Option<Entry> {
    // NVRTC mangles the name of a template's instance, and that of a type in a namespace.
    let name = demangle(node.name.as_deref().unwrap_or_default());
    let (of, bytes) = (node.of, node.bytes.unwrap_or(0));
    let opaque = |obstacle| Entry::Opaque { name: name.clone(), bytes, obstacle };
    Some(match node.tag {
        gimli::DW_TAG_base_type => Entry::of_number(
            name,
            bytes,
            node.encoding.and_then(|encoding| number(encoding, bytes)),
        ),
        gimli::DW_TAG_enumeration_type => {
            Entry::of_number(name, bytes, Number::integer(bytes, true))
        }
        gimli::DW_TAG_typedef => Entry::Alias { name, of },
        gimli::DW_TAG_const_type => Entry::Qualified { is_const: true, of },
        gimli::DW_TAG_volatile_type | gimli::DW_TAG_restrict_type => {
            Entry::Qualified { is_const: false, of }
        }
        gimli::DW_TAG_pointer_type | gimli::DW_TAG_reference_type => Entry::Pointer(of),
        gimli::DW_TAG_subroutine_type => {
            Entry::Function(children.iter().map(|one| one.of).collect())
        }
        gimli::DW_TAG_array_type => {
            let lens = children.iter().map(|dimension| dimension.len.unwrap_or(0));
            Entry::Array { of, lens: lens.collect() }
        }
        gimli::DW_TAG_structure_type | gimli::DW_TAG_class_type | gimli::DW_TAG_union_type
            if bytes == 0 && children.is_empty() =>
        {
            Entry::Incomplete { name }
        }
        gimli::DW_TAG_union_type => opaque(Obstacle::Union),
        gimli::DW_TAG_structure_type | gimli::DW_TAG_class_type => {
            if children.iter().any(|child| child.is_bit_field) {
                return Some(opaque(Obstacle::BitField));
            }
            // That is a Rust enum with fields.
            if children.iter().any(|child| child.tag == gimli::DW_TAG_variant_part) {
                return Some(opaque(Obstacle::NoNumbers));
            }
            let members = children.iter().filter_map(|child| {
                Some(Member { name: child.name.clone(), offset: child.start?, of: child.of })
            });
            Entry::Struct { name, bytes, members: members.collect() }
        }
        _ => return None,
    })
}

fn number(encoding: gimli::DwAte, bytes: usize) -> Option<Number> {
    match encoding {
        gimli::DW_ATE_boolean => Some(Number::Bool),
        gimli::DW_ATE_float => Number::float(bytes),
        gimli::DW_ATE_signed | gimli::DW_ATE_signed_char => Number::integer(bytes, true),
        gimli::DW_ATE_unsigned | gimli::DW_ATE_unsigned_char => Number::integer(bytes, false),
        _ => None,
    }
}
