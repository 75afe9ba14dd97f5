//! What a stream can be asked to do.

use std::sync::{Arc, OnceLock};
use std::time::Instant;

use super::host_function::HostFunction;
use super::transfer::Transfer;
use crate::instance::Instance;
use crate::launch::Launch;

pub enum Work {
    Launch {
        instance: Arc<Instance>,
        kernel: usize,
        launch: Launch,
        arguments: Vec<Vec<u8>>,
        view_bytes: Vec<Option<usize>>,
    },
    HostFunction(HostFunction),
    Transfer(Transfer),
    Free(u64),
    /// An event, which notes when the stream reached it.
    Mark(OnceLock<Instant>),
}
