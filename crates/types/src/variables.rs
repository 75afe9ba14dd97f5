//! The variables of a checking build, for the debugger. They travel in a comment in the PTX.

use first_kernel_ptx::attached::{attach_note, note_in};
use serde::{Deserialize, Serialize};

use crate::{Layout, Part};

const NOTE: &str = "variables";

#[derive(Clone, Default, Deserialize, Serialize)]
pub struct Variables {
    /// The PTX's `debug` statements count through these.
    pub locals: Vec<Local>,
    pub arrays: Vec<Array>,
}

/// A parameter or a local variable.
#[derive(Clone, Deserialize, Serialize)]
pub struct Local {
    pub name: String,
    /// The last variable before it that is still in scope.
    pub outer: Option<usize>,
    pub is_parameter: bool,
    /// A long array has only its first.
    pub parts: Vec<Part>,
}

/// A `__shared__`, `__constant__` or `__device__` variable.
#[derive(Clone, Deserialize, Serialize)]
pub struct Array {
    /// Its name in the PTX.
    pub symbol: String,
    pub element: Layout,
    /// The length of a row, if it has rows.
    pub width: Option<usize>,
}

impl Variables {
    pub fn attach_to(&self, ptx: &str) -> String {
        attach_note(ptx, NOTE, &serde_json::to_string(self).expect("every key is a string"))
    }

    /// There are none unless the PTX is clang's checking build.
    pub fn in_ptx(ptx: &str) -> Self {
        note_in(ptx, NOTE).and_then(|json| serde_json::from_str(&json).ok()).unwrap_or_default()
    }

    /// A scope is named by its last variable. This gives them all, from the last to the first.
    pub fn in_scope(&self, last: Option<usize>) -> impl Iterator<Item = usize> {
        std::iter::successors(last, |&index| self.locals[index].outer)
    }
}
