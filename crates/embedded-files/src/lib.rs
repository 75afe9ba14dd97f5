//! The book's files that programs carry with them, so that an installed one needs no checkout.

#![warn(missing_docs)]

/// Each file of `kernels/ptx`, by its stem.
pub static PTX: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/ptx.rs"));

/// Each file of `book/recorded` but the bench's, by its stem.
pub static RECORDINGS: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/json.rs"));

/// Each file of `crates/device/src`, by its stem. `setup rust` builds them.
pub static DEVICE: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/device.rs"));

/// The same for `crates/macros/src`.
pub static MACROS: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/macros.rs"));

/// Each file of `starter/`, by its path there. `first-kernel new` writes them.
pub static STARTER: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/starter.rs"));

/// `exercises/exercises.toml`
pub const EXERCISES: &str = include_str!(concat!(env!("BOOK"), "/exercises/exercises.toml"));

/// Each file of `exercises/cases`, by its stem.
pub static CASES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/toml.rs"));

/// Each kernel of `exercises/solutions`, by its stem.
pub static SOLUTIONS: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/cu.rs"));

/// `kernels/vector_add.cu`
pub const VECTOR_ADD: &str = include_str!(concat!(env!("BOOK"), "/kernels/vector_add.cu"));

/// `kernels/vector_add4.cu`
pub const VECTOR_ADD4: &str = include_str!(concat!(env!("BOOK"), "/kernels/vector_add4.cu"));

/// `kernels/intensity.cu`
pub const INTENSITY: &str = include_str!(concat!(env!("BOOK"), "/kernels/intensity.cu"));

#[cfg(test)]
mod tests {
    #[test]
    fn no_raw_samples_are_embedded() {
        assert!(super::RECORDINGS.iter().any(|(name, _)| *name == "race"));
        for (name, text) in super::RECORDINGS {
            assert!(!text.contains("\"samples\""), "{name}");
        }
    }
}
