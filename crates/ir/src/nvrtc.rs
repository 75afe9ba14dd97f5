//! What the page shares with NVRTC's side: our C headers, and a source cut into lines and items.
//! That crate cannot build for the page, so its files are mounted here.

#![allow(dead_code, reason = "the page needs only a part of each file")]

#[path = "../../program/src/nvrtc/code.rs"]
pub mod code;
#[path = "../../program/src/nvrtc/includes.rs"]
pub mod includes;
#[path = "../../program/src/nvrtc/items.rs"]
pub mod items;
#[path = "../../program/src/nvrtc/listing.rs"]
pub mod listing;
#[path = "../../program/src/nvrtc/request.rs"]
pub mod request;
#[path = "../../program/src/nvrtc/stand_ins.rs"]
pub mod stand_ins;

pub mod log {
    /// A line, as a compiler's message names it.
    #[derive(Clone)]
    pub struct Place {
        pub path: String,
        pub line: usize,
    }
}
