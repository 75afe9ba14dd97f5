//! A struct's copy in clang's IR, rewritten so that a `float4` moves in one piece, as with NVRTC.

use std::collections::HashMap;

pub const COPY: &str = "@llvm.memcpy.p0.p0.i64";
pub const NUMBERS: [(&str, u64); 6] =
    [("i8", 1), ("i16", 2), ("i32", 4), ("i64", 8), ("float", 4), ("double", 8)];
const VECTORS: &str = "char short int long longlong float double";
const WIDEST: u64 = 16;
/// How many indices back an address is followed.
const MAX_INDICES: usize = 16;

pub struct End<'a> {
    pub name: &'a str,
    align: u64,
}

pub struct StructCopy<'a> {
    /// To, and from.
    pub ends: [End<'a>; 2],
    bytes: u64,
    /// Such as `, !dbg !7`.
    place: String,
}

impl<'a> StructCopy<'a> {
    pub fn read(line: &'a str) -> Option<Self> {
        let call = line.strip_prefix("  call void ")?.strip_prefix(COPY)?;
        let (arguments, metadata) = call.split_once(", i1 false)")?;
        let words: Vec<&str> =
            arguments.split([' ', ',']).filter(|word| !word.is_empty()).collect();
        let ["(ptr", "align", to_align, to, "ptr", "align", from_align, from, "i64", bytes] =
            words[..]
        else {
            return None;
        };
        let end = |name, align: &str| Some(End { name, align: align.parse().ok()? });
        let place = metadata.split(',').find(|part| part.starts_with(" !dbg"));
        Some(Self {
            ends: [end(to, to_align)?, end(from, from_align)?],
            bytes: bytes.parse().ok()?,
            place: place.map(|place| format!(",{place}")).unwrap_or_default(),
        })
    }

    /// For `*(float4*)&tile[i]`, clang goes by the alignment of `tile`, and NVRTC by the cast's. On a
    /// GPU that is faster, and a mistake if `i` is odd.
    pub fn align_shared_ends(
        &mut self,
        addresses: &HashMap<&str, &str>,
        variables: &HashMap<&str, (&str, &str)>,
    ) {
        let type_at = |end: &End| match addresses.get(end.name) {
            Some(address) => address.split(", ").next(),
            None => variables.get(end.name).map(|(ty, _)| *ty),
        };
        let has_vector = self.ends.iter().filter_map(type_at).any(is_vector);
        let align =
            if has_vector { self.bytes } else { self.ends[0].align.max(self.ends[1].align) };
        let align = align.min(WIDEST);
        if !align.is_power_of_two() || !self.bytes.is_multiple_of(align) {
            return;
        }
        for end in &mut self.ends {
            let is_cast = type_at(end).is_some_and(|ty| is_vector(ty) || !ty.contains('%'));
            if is_cast && is_shared(end.name, addresses) {
                end.align = end.align.max(align);
            }
        }
    }

    pub fn whole(&self) -> String {
        let [to, from] =
            self.ends.each_ref().map(|end| format!("ptr align {} {}", end.align, end.name));
        format!("  call void {COPY}({to}, {from}, i64 {}, i1 false){}\n", self.bytes, self.place)
    }

    /// Of a `float4` with one field in use, LLVM would copy the other three as 12 unaligned bytes.
    /// Four fields can be joined again. `number` keeps the new names apart.
    pub fn by_fields(&self, fields: &str, number: usize) -> Option<String> {
        let fields: Vec<&str> = fields.split(", ").collect();
        let (field, size) = NUMBERS.into_iter().find(|(name, _)| *name == fields[0])?;
        let are_alike = fields.len() <= 4 && fields.iter().all(|other| *other == field);
        if !are_alike || self.bytes != fields.len() as u64 * size {
            return None;
        }
        let ([to, from], place) = (&self.ends, &self.place);
        let (mut loads, mut stores) = (String::new(), String::new());
        for offset in (0..self.bytes).step_by(size as usize) {
            let value = format!("%field{number}.{offset}");
            let address =
                |end: &End| format!("getelementptr i8, ptr {}, i64 {offset}{place}", end.name);
            let align = |end: &End| 1 << (end.align | offset | WIDEST).trailing_zeros();
            loads += &format!("  {value}.from = {}\n", address(from));
            loads += &format!(
                "  {value} = load {field}, ptr {value}.from, align {}{place}\n",
                align(from)
            );
            stores += &format!("  {value}.to = {}\n", address(to));
            stores +=
                &format!("  store {field} {value}, ptr {value}.to, align {}{place}\n", align(to));
        }
        Some(loads + &stores)
    }
}

/// Whether it ends with the name of one of CUDA's vectors of two or four.
fn is_vector(ty: &str) -> bool {
    let Some((_, name)) = ty.split_once("%struct.") else { return false };
    let element = name.trim_start_matches('u').strip_suffix(['2', '4']);
    element.is_some_and(|element| VECTORS.split(' ').any(|known| known == element))
}

fn is_shared(name: &str, addresses: &HashMap<&str, &str>) -> bool {
    let mut name = name;
    for _ in 0..MAX_INDICES {
        let Some((_, base)) = addresses.get(name).and_then(|text| text.split_once(", ptr ")) else {
            return false;
        };
        if base.contains("addrspace(3)") {
            return true;
        }
        name = base.split(',').next().unwrap_or_default();
    }
    false
}
