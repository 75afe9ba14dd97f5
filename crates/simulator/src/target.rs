//! The memory that traces and findings speak of.

/// What an access was aimed at.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Target {
    /// The buffer passed as the argument at this index.
    Argument(usize),
    /// The shared array of this name.
    Shared(String),
    /// The `__device__` or `__constant__` variable of this name.
    Variable(String),
    /// One of the thread's local arrays.
    Local,
    /// The struct passed by value as the argument at this index.
    Struct(usize),
}
