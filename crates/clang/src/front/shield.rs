//! Edits the IR before it is optimised, so that the optimiser neither hides a mistake nor adds one.

use std::collections::{HashMap, HashSet};

use super::copies::{COPY, StructCopy};
use super::overruns;
use crate::llvm::{KEEP_LOADS, UNSET};

const LIFETIME: &str = "  call void @llvm.lifetime.start.p0(ptr ";

/// The constants lie in an address space of their own, or LLVM would turn a choice between an unset
/// value and a loaded one into a choice of address.
const COPY_UNSET: &str = "@llvm.memcpy.p0.p5.i64";

#[derive(Default)]
struct Shield<'a> {
    /// The fields of each named type.
    structs: HashMap<&'a str, &'a str>,
    /// The type and the alignment of each local variable of the present function.
    variables: HashMap<&'a str, (&'a str, &'a str)>,
    /// Those that it copies, returns or passes to a call.
    passed_whole: HashSet<&'a str>,
    /// What follows `getelementptr` for each of its addresses.
    addresses: HashMap<&'a str, &'a str>,
    /// Whether the present block has loaded from anything but a plain local variable.
    has_loaded: bool,
    /// Numbers what is added.
    count: usize,
    code: String,
    declarations: String,
}

pub fn shield(ir: &str) -> String {
    let waits = ["bar.", "barrier.", "membar."].iter().any(|opcode| ir.contains(opcode));
    let mut shield = Shield::default();
    let mut lines = ir.lines();
    while let Some(line) = lines.next() {
        if line.starts_with("define ") {
            shield.variables.clear();
            shield.addresses.clear();
            let body =
                lines.clone().take_while(|line| *line != "}" && !line.starts_with("define "));
            shield.passed_whole = body.flat_map(passed_whole).collect();
            // `__restrict__` would let a load move across a barrier.
            shield.add(&if waits { line.replace(" noalias ", " ") } else { line.into() });
        } else if line.starts_with("attributes ") {
            // With this, no load is made ahead of the `if` that guards it.
            shield.add(&line.replacen("= { ", "= { sanitize_thread ", 1));
        } else if line.starts_with('@') {
            shield.add(&opaque(line));
        } else {
            // An empty line comes before the next block's label.
            shield.keep_loads_apart(line, lines.clone().nth(1).unwrap_or_default());
            shield.other(line);
        }
    }
    shield.declarations += &format!("declare void {COPY_UNSET}(ptr, ptr addrspace(5), i64, i1)\n");
    shield.declarations +=
        &format!("declare void @{KEEP_LOADS}() nounwind willreturn nosync memory(argmem: write)\n");
    shield.code + &shield.declarations + &overruns::declarations()
}

/// LLVM would take a shared variable that is stored to once for a constant, whoever reads it first.
/// It would drop a store to a `__constant__` one.
fn opaque(global: &str) -> String {
    let constant = " addrspace(4) externally_initialized constant ";
    let global = &global.replacen(constant, " addrspace(4) externally_initialized global ", 1);
    match global.split_once(" addrspace(3) global ") {
        Some((start, end)) if !start.contains("= external") && !start.contains(" c\"") => {
            let start = start.replace("= internal", "=");
            format!("{start} addrspace(3) externally_initialized global {end}")
        }
        _ => global.into(),
    }
}

fn jumps_over_an_arm(line: &str, next_label: &str) -> bool {
    let Some(jump) = line.strip_prefix("  br label %") else { return false };
    !jump.contains("!llvm.loop") && jump.split(',').next() != next_label.split(':').next()
}

/// The values that the line may read as whole structs.
fn passed_whole(line: &str) -> impl Iterator<Item = &str> {
    let operands = match line.split_once(COPY) {
        Some((_, arguments)) => arguments.split_once(", ").unwrap_or_default().1,
        None if line.contains("@llvm.") => "",
        None if line.contains(" call ") || line.contains(" = load %") => line,
        None => "",
    };
    operands.split([' ', ',', '(', ')']).filter(|word| word.starts_with('%'))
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
        if let Some((name, rest)) = line.trim_start().split_once(" = getelementptr ") {
            self.addresses.insert(name, rest);
        }
        if let Some(check) = overruns::check(line, &self.addresses, &self.variables) {
            self.add(&check);
        }
        if self.copy(line).is_none() {
            self.add(line);
            self.start_unset(line);
        }
    }

    /// LLVM would make one load, with one line, of those that end the two arms of an `if`. It does
    /// not if something may write to memory after one of them.
    fn keep_loads_apart(&mut self, line: &str, next_label: &str) {
        if let Some((_, load)) = line.split_once(" = load ") {
            let pointer = load.split(", ptr ").nth(1).and_then(|rest| rest.split(',').next());
            self.has_loaded |= pointer.is_some_and(|name| !self.variables.contains_key(name));
        }
        if self.has_loaded && jumps_over_an_arm(line, next_label) {
            self.add(&format!("  call void @{KEEP_LOADS}()"));
        }
        self.has_loaded &= !line.is_empty();
    }

    /// LLVM gives a variable that is never set whatever value suits it. So each starts as a copy
    /// of a constant that LLVM cannot see.
    fn start_unset(&mut self, line: &str) -> Option<()> {
        let (name, _) = line.strip_prefix(LIFETIME)?.split_once(')')?;
        let (ty, align) = *self.variables.get(name)?;
        if ty.contains('%') && !self.is_used_by_its_fields(name, ty) {
            return None;
        }
        self.count += 1;
        let unset = format!("@{UNSET}{}", self.count);
        self.declarations +=
            &format!("{unset} = external addrspace(5) constant {ty}, align {align}\n");
        let size = format!("ptrtoint (ptr getelementptr ({ty}, ptr null, i64 1) to i64)");
        let ends = format!("ptr align {align} {name}, ptr addrspace(5) align {align} {unset}");
        self.add(&format!("  call void {COPY_UNSET}({ends}, i64 {size}, i1 false)"));
        Some(())
    }

    /// A struct may be copied with fields that were never set, and padding, and that is no mistake.
    fn is_used_by_its_fields(&self, name: &str, ty: &str) -> bool {
        let is_flat = self.structs.get(ty).is_some_and(|fields| !fields.contains('%'));
        is_flat && !self.passed_whole.contains(name)
    }

    /// Rewrites a line that copies a struct.
    fn copy(&mut self, line: &str) -> Option<()> {
        let mut copy = StructCopy::read(line)?;
        copy.align_shared_ends(&self.addresses, &self.variables);
        let variable = copy.ends.iter().find_map(|end| self.variables.get(end.name));
        let fields = variable.and_then(|(ty, _)| self.structs.get(ty));
        self.count += 1;
        let by_fields = fields.and_then(|fields| copy.by_fields(fields, self.count));
        self.code += &by_fields.unwrap_or_else(|| copy.whole());
        Some(())
    }
}
