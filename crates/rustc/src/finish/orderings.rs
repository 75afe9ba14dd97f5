//! Gives `fetch_add`, `swap` and their kin their orderings back.
//!
//! LLVM writes a bare `atom`, which is relaxed, for every `atomicrmw`. Both still have their place
//! in the source, by which they are matched.

use std::collections::HashMap;

use first_kernel_compilation::Error;
use first_kernel_ptx::{Statement, Unit};

use super::lines::Line;

/// A line and a column, and those of each call that it was inlined through.
type Place = Vec<(u32, u32)>;

#[derive(Clone, Copy, Default, PartialEq)]
struct Ordering {
    acquires: bool,
    releases: bool,
    is_sequential: bool,
}

#[derive(Default)]
pub struct Orderings {
    by_place: HashMap<Place, Ordering>,
    /// Those of the atomics that have lost their place. Every `atom` that has no match gets them.
    unplaced: Ordering,
}

impl Orderings {
    pub fn read(ir: &str, ptx: &Unit) -> Result<Self, Error> {
        let locations = HashMap::from_iter(
            ir.lines()
                .filter_map(|line| line.split_once(" = "))
                .filter(|(id, _)| id.starts_with('!')),
        );
        let in_ptx = places_of_atomics(ptx);
        let mut orderings = Self::default();
        for line in ir
            .lines()
            .filter(|line| line.trim_start().starts_with('%') && line.contains(" = atomicrmw "))
        {
            let unknown = || Error::damaged(format!("`{}` has no known ordering", line.trim()));
            let ordering = line.split([' ', ',']).find_map(Ordering::named).ok_or_else(unknown)?;
            let known = match place_in_ir(line, &locations).filter(|place| in_ptx.contains(place)) {
                Some(place) => orderings.by_place.entry(place).or_default(),
                None => &mut orderings.unplaced,
            };
            *known = known.and(ordering);
        }
        Ok(orderings)
    }

    pub fn restore(&self, lines: &mut [Line]) {
        for line in lines.iter_mut().filter(|line| line.operation() == "atom") {
            let own = self.by_place.get(&place_in_ptx(line.frames));
            let ordering = own.copied().unwrap_or(self.unplaced);
            // LLVM does order a `compare_exchange`.
            let is_ordered =
                [".acquire", ".release", ".acq_rel"].iter().any(|word| line.opcode.contains(word));
            let modifier = match (ordering.acquires, ordering.releases) {
                _ if is_ordered => continue,
                (false, false) => continue,
                (true, false) => "acquire",
                (false, true) => "release",
                (true, true) => "acq_rel",
            };
            let rest = line
                .opcode
                .split('.')
                .skip(1)
                .filter(|part| !["relaxed", "gpu", "sys"].contains(part));
            let opcode = format!("atom.{modifier}.sys.{}", Vec::from_iter(rest).join("."));
            line.text = line.text.replacen(&line.opcode, &opcode, 1);
            line.opcode = opcode;
            if ordering.is_sequential {
                line.text.insert_str(0, "\tfence.sc.sys;\n");
            }
        }
    }
}

impl Ordering {
    fn named(word: &str) -> Option<Self> {
        let (acquires, releases) = match word {
            "monotonic" => (false, false),
            "acquire" => (true, false),
            "release" => (false, true),
            "acq_rel" | "seq_cst" => (true, true),
            _ => return None,
        };
        Some(Self { acquires, releases, is_sequential: word == "seq_cst" })
    }

    fn and(self, other: Self) -> Self {
        Self {
            acquires: self.acquires || other.acquires,
            releases: self.releases || other.releases,
            is_sequential: self.is_sequential || other.is_sequential,
        }
    }
}

fn places_of_atomics(ptx: &Unit) -> Vec<Place> {
    let (mut places, mut frames) = (Vec::new(), "");
    for written in ptx.functions.iter().filter_map(|function| function.body.as_ref()).flatten() {
        match &written.statement {
            Statement::Location(..) => frames = written.after,
            Statement::Instruction(one) if one.opcode.starts_with("atom.") => {
                places.push(place_in_ptx(frames))
            }
            _ => {}
        }
    }
    places
}

/// From `atomic.rs:4067:24 @[ add.rs:11:28 ]`.
fn place_in_ptx(frames: &str) -> Place {
    let position = |word: &str| {
        let mut numbers = word.rsplit(':').map(str::parse);
        let column = numbers.next()?.ok()?;
        Some((numbers.next()?.ok()?, column))
    };
    frames.lines().next().unwrap_or_default().split(' ').filter_map(position).collect()
}

/// From `!dbg !7`, where `!7 = !DILocation(line: 4067, column: 24, scope: !5, inlinedAt: !6)`.
fn place_in_ir(instruction: &str, locations: &HashMap<&str, &str>) -> Option<Place> {
    let mut place = Vec::new();
    let mut next = field(instruction, "!dbg ");
    while let Some(id) = next {
        let location = locations.get(id)?;
        place.push((
            field(location, "line: ")?.parse().ok()?,
            field(location, "column: ")?.parse().ok()?,
        ));
        next = field(location, "inlinedAt: ");
    }
    Some(place).filter(|place| !place.is_empty())
}

fn field<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    text.split_once(name)?.1.split([',', ')']).next()
}

#[cfg(test)]
mod tests {
    use crate::finish::finish;

    const PTX: &str = ".version 7.0\n.address_size 64\n.entry k() {
        .loc 2 9 5 // atomic.rs:9:5 @[ k.rs:1:2 ]\n atom.global.add.u32 %r1, [%rd1], 1;
        .loc 2 9 5 // atomic.rs:9:5 @[ k.rs:3:2 ]\n atom.global.exch.b32 %r1, [%rd1], 1;\n}";
    const LOCATIONS: &str = "
!1 = !DILocation(line: 9, column: 5, scope: !9, inlinedAt: !3)
!2 = !DILocation(line: 9, column: 5, scope: !9, inlinedAt: !4)
!3 = distinct !DILocation(line: 1, column: 2, scope: !9)
!4 = distinct !DILocation(line: 3, column: 2, scope: !9)";

    fn opcodes(add: &str, swap: &str) -> String {
        let ir = format!(
            "%1 = atomicrmw add ptr %a, i32 1 {add}\n%2 = atomicrmw xchg ptr %a, i32 1 {swap}{LOCATIONS}"
        );
        let ptx = finish(PTX, &ir, &["k.rs"]).unwrap();
        let words = ptx
            .split_whitespace()
            .filter(|word| word.starts_with("atom.") || word.starts_with("fence"));
        Vec::from_iter(words).join(" ")
    }

    #[test]
    fn each_atomic_gets_its_own_ordering() {
        assert_eq!(
            opcodes("monotonic, !dbg !1", "acquire, !dbg !2"),
            "atom.global.add.u32 atom.acquire.sys.global.exch.b32"
        );
        assert_eq!(
            opcodes("seq_cst, !dbg !1", "release, !dbg !2"),
            "fence.sc.sys; atom.acq_rel.sys.global.add.u32 atom.release.sys.global.exch.b32"
        );
    }

    #[test]
    fn an_ordering_with_no_place_is_not_lost() {
        assert_eq!(
            opcodes("monotonic, !dbg !1", "acquire"),
            "atom.global.add.u32 atom.acquire.sys.global.exch.b32"
        );
        assert!(finish(PTX, "%1 = atomicrmw add ptr %a, i32 1 strict", &["k.rs"]).is_err());
    }
}
