//! What a module says about its kernels.

use crate::Declaration;
use crate::card;
use crate::lineage::Lineage;

/// A kernel's name and parameters.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Kernel {
    /// The name to load it by. Without `extern "C"` this is a mangled C++ name.
    pub name: String,
    /// Its parameters, in order. In a Rust kernel's PTX, [`Kernel::slice_lengths`] follow them.
    pub parameters: Vec<Parameter>,
    /// The bytes of `__shared__` memory that it declares with a size.
    pub shared_bytes: usize,
    /// Whether it is written in Rust.
    pub is_rust: bool,
    /// How many of the axes x, y and z its code may read an index of. It is at least 1.
    pub dimensions: usize,
    pub(crate) function: usize,
    pub(crate) max_threads: Option<u32>,
    pub(crate) uses_shared: Vec<usize>,
    /// What the addresses that it writes to may be worked out from.
    pub(crate) stores: Lineage,
    /// Whether any of its code polls, and whether any has a fence.
    pub(crate) polls: bool,
    pub(crate) has_fence: bool,
    /// The local memory of all its functions, for one thread.
    pub(crate) local_bytes: usize,
}

/// One parameter of a kernel.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Parameter {
    /// Its size.
    pub bytes: usize,
    /// What sort of value it takes.
    pub kind: ParameterKind,
    /// How the source declares it, such as `const float* a`, if the source is attached.
    pub declaration: Option<String>,
    /// The same, taken apart.
    pub declared: Option<Declaration>,
}

/// The sorts of value that a kernel takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ParameterKind {
    /// An address.
    Pointer,
    /// An integer, a `bool` or an enum.
    Integer,
    /// 64 bits that could be an address or an integer: PTX writes both alike.
    PointerOrInteger,
    /// A `float` or a `double`.
    Float,
    /// A struct passed by value.
    Struct,
}

impl Parameter {
    /// The parameter's name in the source, if the source is attached.
    pub fn name(&self) -> Option<&str> {
        self.declared.as_ref()?.name.as_deref()
    }

    /// The size of an element, if it is a Rust kernel's buffer, which comes with a length.
    pub fn slice_element_bytes(&self) -> Option<usize> {
        let declared = self.declared.as_ref().filter(|declared| declared.indirections > 0)?;
        Some(declared.rust.as_ref()?.bytes)
    }
}

impl Kernel {
    /// What a launch through a driver must add to a Rust kernel's arguments: the length of each
    /// slice, given the bytes of the buffer at each index. [`Module::run`](crate::Module::run) adds
    /// them itself.
    pub fn slice_lengths(&self, bytes_of: impl Fn(usize) -> usize) -> Vec<usize> {
        let mut lengths = Vec::new();
        for (index, parameter) in self.parameters.iter().enumerate() {
            if let Some(element_bytes) = parameter.slice_element_bytes() {
                lengths.push(bytes_of(index).checked_div(element_bytes).unwrap_or(0));
            }
        }
        lengths
    }

    /// Whether its code can write through the parameter at `index`, as far as the code shows.
    pub fn may_write(&self, index: usize) -> bool {
        let declared = self.parameters.get(index).and_then(|parameter| parameter.declared.as_ref());
        let is_reached = self.stores.has(Lineage::UNKNOWN | Lineage::of_argument(index));
        is_reached && !declared.is_some_and(|declared| declared.is_const)
    }

    pub(crate) fn thread_limit(&self) -> u32 {
        self.max_threads.unwrap_or(u32::MAX).min(card::THREADS_PER_BLOCK)
    }

    /// What a report calls the parameter at `index`.
    pub(crate) fn parameter_label(&self, index: usize) -> String {
        match self.parameters.get(index).and_then(Parameter::name) {
            Some(name) => format!("`{name}`"),
            None => format!("argument {}", index + 1),
        }
    }
}
