//! A validated launch with its arguments, ready to run.

use crate::checks::View;
use crate::instance::Instance;
use crate::launch::Launch;
use crate::lineage::Lineage;
use crate::memory::{Kind, Memory};
use crate::signature::Kernel;

pub struct Job<'a> {
    pub instance: &'a Instance,
    pub kernel: &'a Kernel,
    pub launch: Launch,
    pub arguments: &'a [Vec<u8>],
    /// For each argument that is a view of part of a buffer, its bytes.
    pub view_bytes: &'a [Option<usize>],
}

impl Job<'_> {
    /// Names each buffer after the parameter that points to it, the first if there are several.
    pub fn label_buffers(&self, memory: &mut Memory) {
        for index in (0..self.arguments.len()).rev() {
            let Some(address) = self.address(index) else { continue };
            let Some(base) = memory.nearest(address) else { continue };
            let Some(buffer) = memory.get_mut(base) else { continue };
            if matches!(buffer.kind, Kind::Variable | Kind::Constant) {
                continue;
            }
            let declared = self.kernel.parameters[index].declared.as_ref();
            buffer.written.may_have_padding |=
                declared.is_some_and(|declared| declared.number.is_none());
            let name = self.kernel.parameter_label(index);
            buffer.label = Some(if base == address {
                name
            } else {
                format!("the buffer that {name} points into")
            });
        }
    }

    /// The first argument that points into the buffer at `base`.
    pub fn argument_for(&self, base: u64, memory: &Memory) -> Option<usize> {
        let buffer_of = |index| memory.nearest(self.address(index)?);
        (0..self.arguments.len()).find(|&index| buffer_of(index) == Some(base))
    }

    /// The arguments' buffers that no store of the kernel can reach. Reads of those cannot race.
    pub fn read_only_buffers(&self, memory: &Memory) -> Vec<u64> {
        if self.kernel.stores.has(Lineage::UNKNOWN) {
            return Vec::new();
        }
        let buffers_of = |index: usize| {
            let words = self.arguments[index].as_chunks().0.iter();
            words.filter_map(|&word| memory.nearest(u64::from_le_bytes(word)))
        };
        let written: Vec<u64> = self.kernel.stores.arguments().flat_map(buffers_of).collect();
        let is_variable = |base: &u64| self.instance.variables.contains(base);
        let all = (0..self.arguments.len()).flat_map(buffers_of);
        all.filter(|base| !written.contains(base) && !is_variable(base)).collect()
    }

    /// The `__constant__` variables that have no value from the source, and none from the host.
    pub fn unfilled_constants(&self, memory: &Memory) -> Vec<u64> {
        let globals = self.instance.program.globals.iter().zip(&self.instance.variables);
        let unset = globals.filter(|(global, _)| global.needs_filling).map(|(_, &base)| base);
        unset.filter(|&base| memory.get(base).is_some_and(|buffer| buffer.version == 0)).collect()
    }

    /// How much of each element is padding, in the buffer that starts at `base`.
    pub fn padded_share(&self, base: u64) -> Option<f64> {
        let argument = self.arguments.iter().position(|bytes| bytes[..] == base.to_le_bytes())?;
        let layout = self.kernel.parameters.get(argument)?.declared.as_ref()?.layout.as_ref()?;
        let used: usize = layout.fields.iter().map(|field| field.number.bytes()).sum();
        (used > 0).then(|| (1.0 - used as f64 / layout.bytes as f64).max(0.0))
    }

    /// The part of its buffer that each pointer argument may use, if one of them is a view.
    pub fn views(&self, memory: &Memory) -> Vec<View> {
        let view = |argument: usize| {
            let address = self.address(argument)?;
            let base = memory.nearest(address)?;
            let start = usize::try_from(address.checked_sub(base)?).ok()?;
            let end = match self.view_bytes[argument] {
                Some(bytes) => start + bytes,
                None => memory.get(base)?.len,
            };
            Some(View { argument, base, bytes: start..end })
        };
        (0..self.view_bytes.len().min(self.arguments.len())).filter_map(view).collect()
    }

    /// An argument, if it has the size of an address.
    fn address(&self, index: usize) -> Option<u64> {
        self.kernel.parameters.get(index)?;
        let bytes = self.arguments[index][..].try_into().ok()?;
        Some(u64::from_le_bytes(bytes))
    }
}
