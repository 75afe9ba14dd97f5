//! Edits the IR before it is optimised, so that the optimiser neither hides a mistake nor adds one.

use std::collections::HashMap;

use crate::llvm::UNSET;

const LIFETIME: &str = "  call void @llvm.lifetime.start.p0(ptr ";
const COPY: &str = "@llvm.memcpy.p0.p0.i64";
const NUMBERS: [(&str, usize); 6] =
    [("i8", 1), ("i16", 2), ("i32", 4), ("i64", 8), ("float", 4), ("double", 8)];

#[derive(Default)]
struct Shield<'a> {
    /// The fields of each named type.
    structs: HashMap<&'a str, &'a str>,
    /// The type and the alignment of each local variable of the present function.
    variables: HashMap<&'a str, (&'a str, &'a str)>,
    /// Numbers what is added.
    count: usize,
    code: String,
    declarations: String,
}

pub fn shield(ir: &str) -> String {
    let waits = ["bar.", "barrier.", "membar."].iter().any(|opcode| ir.contains(opcode));
    let mut shield = Shield::default();
    for line in ir.lines() {
        if line.starts_with("define ") {
            shield.variables.clear();
            // `__restrict__` would let a load move across a barrier.
            shield.add(&if waits { line.replace(" noalias ", " ") } else { line.into() });
        } else if line.starts_with("attributes ") {
            // With this, no load is made ahead of the `if` that guards it.
            shield.add(&line.replacen("= { ", "= { sanitize_thread ", 1));
        } else if line.starts_with('@') {
            shield.add(&opaque(line));
        } else {
            shield.other(line);
        }
    }
    if !ir.contains(&format!("declare void {COPY}")) {
        shield.declarations += &format!("declare void {COPY}(ptr, ptr, i64, i1)\n");
    }
    shield.code + &shield.declarations
}

/// LLVM would take a shared variable that is stored to once for a constant, whoever reads it first.
fn opaque(global: &str) -> String {
    match global.split_once(" addrspace(3) global ") {
        Some((start, end)) if !start.contains("= external") => {
            let start = start.replace("= internal", "=");
            format!("{start} addrspace(3) externally_initialized global {end}")
        }
        _ => global.into(),
    }
}

impl<'a> Shield<'a> {
    fn add(&mut self, line: &str) {
        self.code.extend([line, "\n"]);
    }

    fn other(&mut self, line: &'a str) {
        if let Some((name, fields)) = line.split_once(" = type { ") {
            self.structs.insert(name, fields.trim_end_matches(" }"));
        }
        if let Some((name, rest)) = line.trim_start().split_once(" = alloca ")
            && let Some(variable) = rest.rsplit_once(", align ")
        {
            self.variables.insert(name, variable);
        }
        if self.copy_by_fields(line).is_none() {
            self.add(line);
            self.start_unset(line);
        }
    }

    /// LLVM gives a variable that is never set whatever value suits it. So each starts as a copy
    /// of a constant that LLVM cannot see.
    fn start_unset(&mut self, line: &str) -> Option<()> {
        let (name, _) = line.strip_prefix(LIFETIME)?.split_once(')')?;
        let (ty, align) = *self.variables.get(name)?;
        self.count += 1;
        let unset = format!("@{UNSET}{}", self.count);
        self.declarations += &format!("{unset} = external constant {ty}, align {align}\n");
        let size = format!("ptrtoint (ptr getelementptr ({ty}, ptr null, i64 1) to i64)");
        let ends = format!("ptr align {align} {name}, ptr align {align} {unset}");
        self.add(&format!("  call void {COPY}({ends}, i64 {size}, i1 false)"));
        Some(())
    }

    /// Of a `float4` with one field in use, LLVM would copy the other three as 12 unaligned bytes.
    /// Four fields can be joined again.
    fn copy_by_fields(&mut self, line: &str) -> Option<()> {
        let (arguments, place) =
            line.strip_prefix("  call void ")?.strip_prefix(COPY)?.split_once(", i1 false)")?;
        let words: Vec<&str> =
            arguments.split([' ', ',']).filter(|word| !word.is_empty()).collect();
        let ["(ptr", "align", to_align, to, "ptr", "align", from_align, from, "i64", size] =
            words[..]
        else {
            return None;
        };
        let (ty, _) = self.variables.get(to).or(self.variables.get(from))?;
        let fields: Vec<&str> = self.structs.get(ty)?.split(", ").collect();
        let (field, bytes) = NUMBERS.into_iter().find(|(name, _)| *name == fields[0])?;
        let is_vector = fields.len() <= 4 && fields.iter().all(|other| *other == field);
        if !is_vector || size.parse() != Ok(fields.len() * bytes) {
            return None;
        }
        let aligns: [usize; 2] = [to_align.parse().ok()?, from_align.parse().ok()?];
        // The line's other metadata is about the whole struct.
        let place = place.split(',').find(|part| part.starts_with(" !dbg"));
        let place = place.map(|place| format!(",{place}")).unwrap_or_default();
        let mut stores = String::new();
        for offset in (0..fields.len()).map(|index| index * bytes) {
            self.count += 1;
            let value = format!("%field{}", self.count);
            let [to_align, from_align] =
                aligns.map(|align| 1 << (align | offset).trailing_zeros().min(16));
            self.add(&format!(
                "  {value}.from = getelementptr i8, ptr {from}, i64 {offset}{place}"
            ));
            self.add(&format!("  {value}.to = getelementptr i8, ptr {to}, i64 {offset}{place}"));
            self.add(&format!(
                "  {value} = load {field}, ptr {value}.from, align {from_align}{place}"
            ));
            stores +=
                &format!("  store {field} {value}, ptr {value}.to, align {to_align}{place}\n");
        }
        self.code += &stores;
        Some(())
    }
}
