//! `memcpy`, `memmove` and `memset`, which also copy and clear structs and arrays.

use super::accesses::Target;
use super::writer::{Writer, Written};
use crate::llvm::Operand;

/// More accesses than this become a loop.
const MAX_UNROLLED: u64 = 64;
const WIDEST: u64 = 16;

#[derive(Clone)]
pub enum Source {
    Memory(Target),
    /// What every word receives.
    Filler(String),
}

impl<'a> Writer<'_, 'a> {
    /// The arguments are those of C's function.
    pub fn bulk(&mut self, name: &str, arguments: [&Operand<'a>; 3], aligns: &[u64]) -> Written {
        let [to, from, size] = arguments;
        let mut align = aligns[0];
        let source = if name == "memset" {
            Source::Filler(self.repeated_byte(from)?)
        } else {
            align = align.min(aligns[1]);
            Source::Memory(self.target(from, false)?)
        };
        let target = self.target(to, false)?;
        if let Some(bytes) = size.constant() {
            self.move_known(&target, &source, bytes, align, name == "memmove");
        } else {
            let bytes = self.widened(size, false)?;
            self.move_in_a_loop(&target, &source, &bytes, 1, name == "memmove");
        }
        Ok(())
    }

    fn repeated_byte(&mut self, byte: &Operand<'a>) -> Written<String> {
        const EACH_BYTE: u64 = u64::MAX / 255;
        if let Some(constant) = byte.constant() {
            return Ok(((constant & 255) * EACH_BYTE).to_string());
        }
        let byte = self.widened(byte, false)?;
        Ok(self.code.compute("mul.lo.u64", &[&byte, &EACH_BYTE.to_string()]))
    }

    pub fn move_known(
        &mut self,
        target: &Target,
        source: &Source,
        bytes: u64,
        align: u64,
        may_overlap: bool,
    ) {
        let widest = align.min(WIDEST);
        if bytes / widest > MAX_UNROLLED {
            let step = 1 << (bytes | widest).trailing_zeros();
            return self.move_in_a_loop(target, source, &bytes.to_string(), step, may_overlap);
        }
        // Every load comes before the first store, so an overlap does no harm.
        let mut stores = Vec::new();
        let mut offset = 0;
        while offset < bytes {
            let size = u64::min(widest, 1 << (bytes - offset).ilog2());
            stores.push(self.fetch(target, source, offset, size));
            offset += size;
        }
        for store in stores {
            self.code.act(store);
        }
    }

    /// Loads one piece, and gives the statement that stores it.
    fn fetch(&mut self, target: &Target, source: &Source, offset: u64, size: u64) -> String {
        let (form, count) = match size {
            16 => ("v4.u32".into(), 4),
            8 => ("v2.u32".into(), 2),
            _ => (format!("u{}", size * 8), 1),
        };
        let values: Vec<String> = match source {
            Source::Filler(word) => vec![word.clone(); count],
            Source::Memory(_) => (0..count).map(|_| self.code.register()).collect(),
        };
        let values = format!("{{{}}}", values.join(", "));
        if let Source::Memory(from) = source {
            let mark = if self.optimise { "" } else { ".copy" };
            let (modifiers, place) = (&from.modifiers, from.at(offset));
            self.code.act(format!("ld{modifiers}{mark}.{form} {values}, {place}"));
        }
        format!("st{}.{form} {}, {values}", target.modifiers, target.at(offset))
    }

    fn move_in_a_loop(
        &mut self,
        target: &Target,
        source: &Source,
        bytes: &str,
        step: u64,
        may_overlap: bool,
    ) {
        let (again, end) = (self.code.label(), self.code.label());
        let step_text = step.to_string();
        let done = self.code.compute("mov.b64", &["0"]);
        self.code.mark(&again);
        let is_finished = self.code.compute("setp.ge.u64", &[&done, bytes]);
        self.code.act(format!("@{is_finished} bra {end}"));
        let mut position = done.clone();
        if let (Source::Memory(from), true) = (source, may_overlap) {
            let ends = [target, from].map(|end| self.plus(end.base.clone(), end.offset));
            let goes_backwards = self.code.compute("setp.gt.u64", &[&ends[0], &ends[1]]);
            let left = self.code.compute("sub.s64", &[bytes, &done]);
            let last = self.code.compute("sub.s64", &[&left, &step_text]);
            position = self.code.compute("selp.b64", &[&last, &done, &goes_backwards]);
        }
        let mut advanced = |start: &Target| Target {
            base: self.code.compute("add.s64", &[&start.base, &position]),
            ..start.clone()
        };
        let source = match source {
            Source::Memory(from) => Source::Memory(advanced(from)),
            filler => filler.clone(),
        };
        let target = advanced(target);
        let store = self.fetch(&target, &source, 0, step);
        self.code.act(store);
        self.code.assign(&done, "add.s64", &[&done, &step_text]);
        self.code.act(format!("bra {again}"));
        self.code.mark(&end);
    }
}
