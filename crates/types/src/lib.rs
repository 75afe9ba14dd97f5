//! The types of a kernel's parameters. Each compiler reports them in its debug information, and
//! they travel with the PTX, in comments.

#![forbid(unsafe_code)]

pub mod debug;
mod declaration;
mod layout;
mod number;
mod parts;
pub mod variables;

pub use declaration::{Declaration, RustType, Signatures, attach_signatures, signatures_in};
pub use layout::{Field, Kind, Layout, Obstacle};
pub use number::Number;
pub use parts::{Holds, Part};
