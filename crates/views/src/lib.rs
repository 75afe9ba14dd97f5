//! What a reader is shown: plots, and pictures of a launch.
//!
//! Nothing here needs a driver, so the command, the checker and the notebooks share it.

mod html;
pub mod launch;
pub mod plot;
mod profile;
mod svg;
pub mod touches;
mod view;

pub use first_kernel_words::{commas, counted, listed, rounded};
pub use html::escape_html;
pub use profile::profile;
pub use view::{View, defused};
