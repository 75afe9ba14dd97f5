//! A struct's copy in clang's IR, rewritten so that a `float4` moves in one piece, as with NVRTC.

use std::collections::HashSet;

use first_kernel_types::{self as types, Layout};

use super::locals::Locals;
use crate::llvm::{Instruction, Kind, Op, Operand, Type, Value};

const COPY: &str = "memcpy.p0.p0.i64";
const WIDEST: u64 = 16;
/// How many indices back an address is followed.
const MAX_INDICES: usize = 16;

struct End<'f, 'a> {
    address: &'f Operand<'a>,
    name: &'a str,
    align: u64,
}

struct StructCopy<'f, 'a> {
    /// To, and from.
    ends: [End<'f, 'a>; 2],
    bytes: u64,
    /// Such as `, !dbg !7`.
    place: String,
}

/// What takes the instruction's place, if it copies a struct. `shared` names the shared variables,
/// and `number` keeps the new names apart.
pub fn rewrite(
    instruction: &Instruction,
    locals: &Locals,
    shared: &HashSet<&str>,
    number: usize,
) -> Option<String> {
    let mut copy = StructCopy::read(instruction)?;
    copy.align_shared_ends(locals, shared);
    let variable = copy.ends.iter().find_map(|end| locals.variable(end.address));
    Some(variable.and_then(|ty| copy.by_fields(ty, number)).unwrap_or_else(|| copy.whole()))
}

impl<'f, 'a> StructCopy<'f, 'a> {
    fn read(instruction: &'f Instruction<'a>) -> Option<Self> {
        let Op::Call { arguments, aligns, .. } = &instruction.op else { return None };
        let [to, from, bytes, is_volatile] = &arguments[..] else { return None };
        if instruction.op.intrinsic() != Some(COPY) || is_volatile.constant() != Some(0) {
            return None;
        }
        let end =
            |address: &'f Operand<'a>, align| Some(End { address, name: address.local()?, align });
        let place = instruction.text.metadata("!dbg").map(|place| format!(", !dbg {place}"));
        Some(Self {
            ends: [end(to, aligns[0])?, end(from, aligns[1])?],
            bytes: bytes.constant()?,
            place: place.unwrap_or_default(),
        })
    }

    /// For `*(float4*)&tile[i]`, clang goes by the alignment of `tile`, and NVRTC by the cast's. On a
    /// GPU that is faster, and a mistake if `i` is odd.
    fn align_shared_ends(&mut self, locals: &Locals, shared: &HashSet<&str>) {
        let type_at = |end: &End| match locals.definition(end.address)? {
            Op::Address { source: ty, .. } | Op::Allocate(ty, _) => Some(ty),
            _ => None,
        };
        let has_vector = self.ends.iter().filter_map(type_at).any(is_vector);
        let align =
            if has_vector { self.bytes } else { self.ends[0].align.max(self.ends[1].align) };
        let align = align.min(WIDEST);
        if !align.is_power_of_two() || !self.bytes.is_multiple_of(align) {
            return;
        }
        for end in &mut self.ends {
            let is_cast = type_at(end).is_some_and(|ty| is_vector(ty) || !ty.has_named_struct());
            if is_cast && is_shared(end.address, locals, shared) {
                end.align = end.align.max(align);
            }
        }
    }

    fn whole(&self) -> String {
        let [to, from] =
            self.ends.each_ref().map(|end| format!("ptr align {} %{}", end.align, end.name));
        format!(
            "  call void @llvm.{COPY}({to}, {from}, i64 {}, i1 false){}",
            self.bytes, self.place
        )
    }

    /// Of a `float4` with one field in use, LLVM would copy the other three as 12 unaligned bytes.
    /// Four fields can be joined again.
    fn by_fields(&self, ty: &Type, number: usize) -> Option<String> {
        let Kind::Struct(fields) = &ty.kind else { return None };
        let (_, first) = fields.first()?;
        let field = first.number()?;
        let are_alike =
            fields.len() <= 4 && fields.iter().all(|(_, other)| other.number() == first.number());
        if !are_alike || self.bytes != fields.len() as u64 * first.bytes {
            return None;
        }
        let ([to, from], place) = (&self.ends, &self.place);
        let (mut loads, mut stores) = (String::new(), String::new());
        for (offset, _) in fields.iter() {
            let value = format!("%field{number}.{offset}");
            let address =
                |end: &End| format!("getelementptr i8, ptr %{}, i64 {offset}{place}", end.name);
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
        Some(loads + stores.trim_end())
    }
}

/// Whether it is one of CUDA's vectors of two or four.
fn is_vector(ty: &Type) -> bool {
    let name = ty.name.as_deref().and_then(|name| name.strip_prefix("%struct."));
    let layout = name.and_then(Layout::built_in);
    layout.is_some_and(|layout| layout.kind == types::Kind::Vector && layout.fields.len() != 3)
}

fn is_shared<'f, 'a>(
    mut address: &'f Operand<'a>,
    locals: &Locals<'f, 'a>,
    shared: &HashSet<&str>,
) -> bool {
    for _ in 0..MAX_INDICES {
        let Some(Op::Address { base, .. }) = locals.definition(address) else { break };
        address = base;
    }
    matches!(address.value, Value::Global(name, _) if shared.contains(name))
}
