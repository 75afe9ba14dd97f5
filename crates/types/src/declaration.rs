//! A kernel's parameters, and their passage through PTX.

use std::collections::BTreeMap;

use first_kernel_ptx::attached::{attach_note, note_in};
use serde::{Deserialize, Serialize};

use crate::{Layout, Number};

const NOTE: &str = "signatures";

/// One parameter of a kernel.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[non_exhaustive]
pub struct Declaration {
    /// As written, such as `const float* a`.
    pub text: String,
    /// C lets a parameter go without one.
    pub name: Option<String>,
    /// The number type that it is, or that it points to. `None` for a struct.
    pub number: Option<Number>,
    /// How many pointers or references lie between it and that type.
    pub indirections: usize,
    /// What more is known, if the kernel is written in Rust.
    pub rust: Option<RustType>,
    /// Whether the values at the end of its pointers are `const`.
    #[doc(hidden)]
    pub is_const: bool,
    /// The type at the end of its pointers. `None` for `void`, and for one that has no definition.
    #[doc(hidden)]
    pub layout: Option<Layout>,
}

/// What only a Rust kernel says of a parameter.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[non_exhaustive]
pub struct RustType {
    /// The value's type, or that of a buffer's elements.
    pub element: String,
    /// The size of that.
    pub bytes: usize,
    /// It is a buffer that the kernel can write to.
    pub is_written: bool,
    /// It lends its elements as `&mut`, so no other parameter may be the same buffer.
    #[serde(default)]
    pub is_exclusive: bool,
}

impl Declaration {
    /// A parameter of a C++ kernel.
    #[doc(hidden)]
    pub fn new(
        text: String,
        name: Option<String>,
        indirections: usize,
        is_const: bool,
        layout: Option<Layout>,
    ) -> Self {
        let number = layout.as_ref().and_then(Layout::number);
        Self { text, name, number, indirections, rust: None, is_const, layout }
    }

    /// A parameter of a Rust kernel. `layout` is the value's, or that of a buffer's elements.
    #[doc(hidden)]
    pub fn in_rust(
        text: String,
        name: String,
        is_buffer: bool,
        is_written: bool,
        is_exclusive: bool,
        layout: Layout,
    ) -> Self {
        let rust = RustType {
            element: layout.name.clone(),
            bytes: layout.bytes,
            is_written,
            is_exclusive,
        };
        Self {
            rust: Some(rust),
            ..Self::new(text, Some(name), is_buffer.into(), !is_written, Some(layout))
        }
    }
}

/// Each kernel's parameters, under its name in the PTX.
pub type Signatures = BTreeMap<String, Vec<Declaration>>;

pub fn attach_signatures(ptx: &str, signatures: &Signatures) -> String {
    attach_note(ptx, NOTE, &serde_json::to_string(signatures).expect("every key is a string"))
}

/// There are none in PTX from a compiler other than ours.
pub fn signatures_in(ptx: &str) -> Signatures {
    note_in(ptx, NOTE).and_then(|json| serde_json::from_str(&json).ok()).unwrap_or_default()
}
