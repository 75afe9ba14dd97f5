//! What a kernel costs, line by line, and what to change. The simulator fills in the counts.
//!
//! Nothing here is a time, or can be turned into one without a real card.

#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod advice;
mod comparison;
mod counts;
mod evidence;
mod profile;
mod text;
mod whole_launch;
mod words;

pub use advice::{Advice, Cost};
pub use comparison::side_by_side;
pub use counts::Counts;
#[doc(hidden)]
pub use evidence::{Evidence, Spacing};
pub use profile::{LineProfile, Profile, SECTOR_BYTES};
#[doc(hidden)]
pub use text::Row;
