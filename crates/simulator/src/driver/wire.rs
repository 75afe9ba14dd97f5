//! What the stand-in library and a simulator in another process say to each other.
//!
//! The library sends a call: its name, its thread, its site and its arguments. The simulator then
//! asks for what it needs of the program, until it sends [`Ask::Return`].

use std::io::{Read, Result, Write};

/// The private folder of one `first-kernel exec`.
pub const FOLDER_VARIABLE: &str = "FIRST_KERNEL_EXEC_FOLDER";
/// The program to start as the simulator.
pub const SERVER_VARIABLE: &str = "FIRST_KERNEL_EXEC_SERVER";
/// The argument that makes that program a simulator.
pub const SERVE: &str = "serve-driver";
/// Where the system's loader looks for libraries.
pub const PATH_VARIABLE: &str = if cfg!(windows) {
    "PATH"
} else if cfg!(target_os = "macos") {
    "DYLD_LIBRARY_PATH"
} else {
    "LD_LIBRARY_PATH"
};
/// The call that the library makes when the program ends.
pub const EXIT: &str = "exit";

/// Each has two words, and some bytes. All but `Write` and `Release` are answered with bytes.
#[derive(Clone, Copy, PartialEq)]
pub enum Ask {
    /// The call's result.
    Return,
    /// An address and a length.
    Read,
    /// An address, and the bytes to put there.
    Write,
    /// The address of a C string.
    Text,
    /// An address.
    IsReadable,
    /// A length. The memory is zero, and the answer is its address, or 0.
    Allocate,
    /// An address and a length.
    Release,
    /// A function and its argument.
    Call,
    /// The bytes for standard output.
    Print,
    /// The program's exit code.
    Stop,
}

impl Ask {
    pub fn is_answered(self) -> bool {
        !matches!(self, Self::Return | Self::Write | Self::Release)
    }
}

pub fn put_word(to: &mut impl Write, word: u64) -> Result<()> {
    to.write_all(&word.to_ne_bytes())
}

pub fn put_bytes(to: &mut impl Write, bytes: &[u8]) -> Result<()> {
    put_word(to, bytes.len() as u64)?;
    to.write_all(bytes)
}

pub fn take_word(from: &mut impl Read) -> Result<u64> {
    let mut bytes = [0; 8];
    from.read_exact(&mut bytes)?;
    Ok(u64::from_ne_bytes(bytes))
}

pub fn take_bytes(from: &mut impl Read) -> Result<Vec<u8>> {
    let mut bytes = vec![0; take_word(from)? as usize];
    from.read_exact(&mut bytes)?;
    Ok(bytes)
}
