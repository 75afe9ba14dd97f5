//! Places an error at a line of the reader's source.

pub use first_kernel_compilation::Error;

/// Where clang finds the source. Nothing else lies there.
pub const SOURCE_FOLDER: &str = "/source/";

pub trait At {
    /// Gives it the line of a place, which is a path and a line, if that is in the source itself.
    fn at(self, place: Option<(&str, u32)>) -> Self;
}

impl At for Error {
    fn at(self, place: Option<(&str, u32)>) -> Self {
        match (self, place) {
            (Self::NotAvailable { feature, line: None }, Some((path, line)))
                if path.starts_with(SOURCE_FOLDER) =>
            {
                Self::NotAvailable { feature, line: Some(line) }
            }
            (error, _) => error,
        }
    }
}
