//! What a reader is shown: numbers in words, plots, and pictures of a launch.
//!
//! Nothing here needs a driver, so the command, the checker and the notebooks share it.

mod html;
pub mod launch;
mod numbers;
pub mod plot;
mod profile;
mod svg;
pub mod touches;
mod view;

pub use html::escape_html;
pub use numbers::{commas, counted, listed, rounded};
pub use profile::profile;
pub use view::{View, defused};
