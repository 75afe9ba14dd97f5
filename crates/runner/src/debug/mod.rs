//! One block of a launch, line by line: as a recording for the page's debugger, or as one thread's trace.

mod index;
mod recorder;
mod recording;
mod scout;
mod stage;
mod trace;
mod view;

pub use index::Index;
pub use recording::{Goal, Recording, Wish, record};
pub use trace::{Trace, trace};
