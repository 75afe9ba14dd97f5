//! An opcode such as `fma.rn.ftz.f32`, taken apart one modifier at a time.

use crate::types::Type;

/// A modifier left over after decoding makes the instruction "not simulated": none is ignored unseen.
#[derive(Clone)]
pub struct Opcode<'a> {
    pub name: &'a str,
    modifiers: Vec<&'a str>,
}

impl<'a> Opcode<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut parts = text.split('.');
        Self { name: parts.next().unwrap_or_default(), modifiers: parts.collect() }
    }

    pub fn take(&mut self, modifier: &str) -> bool {
        self.one_of(&[modifier]).is_some()
    }

    pub fn one_of(&mut self, choices: &[&str]) -> Option<&'a str> {
        let at = self.modifiers.iter().position(|modifier| choices.contains(modifier))?;
        Some(self.modifiers.remove(at))
    }

    pub fn choose<T: Copy>(&mut self, choices: &[(&str, T)]) -> Option<T> {
        choices.iter().find(|(modifier, _)| self.take(modifier)).map(|&(_, value)| value)
    }

    pub fn last_type(&mut self) -> Option<Type> {
        let at = self.modifiers.iter().rposition(|modifier| Type::parse(modifier).is_some())?;
        Type::parse(self.modifiers.remove(at))
    }

    /// Cache hints change no result.
    pub fn drop_cache_hints(&mut self) {
        self.modifiers.retain(|modifier| {
            !["ca", "cg", "cs", "lu", "cv", "wb", "wt", "nc", "weak"].contains(modifier)
                && !["L1::", "L2::64B", "L2::128B", "L2::256B"]
                    .iter()
                    .any(|hint| modifier.starts_with(hint))
        });
    }

    pub fn is_spent(&self) -> bool {
        self.modifiers.is_empty()
    }
}
