//! What `print_line!` expands to: one call of CUDA's `printf`. `core::fmt` needs more stack than a
//! GPU thread has.

use crate::ptx;

/// A value that `print_line!` can show.
#[diagnostic::on_unimplemented(message = "a kernel prints only numbers and `bool`s, not `{Self}`")]
pub trait Print: Sealed {
    /// Its letters in a C format, without and with a precision.
    const LETTERS: [&'static str; 2];
    /// Rust ignores an integer's precision, where C would pad it with zeros.
    const IS_WHOLE: bool = Self::LETTERS[0].as_bytes()[0] == b'l';
    /// What `printf` takes for it.
    fn bits(&self) -> u64;
}

/// No other crate can name this. A wrong format would make `printf` read any address.
pub trait Sealed {}

impl<T: Print> Sealed for &T {}
impl<T: Print> Sealed for &mut T {}

macro_rules! printable {
    ($letters:expr, $bits:expr, $($type:ty),*) => {$(
        impl Sealed for $type {}

        impl Print for $type {
            const LETTERS: [&'static str; 2] = $letters;

            #[inline(always)]
            #[allow(clippy::unnecessary_cast, reason = "only the narrower types need it")]
            fn bits(&self) -> u64 {
                $bits(*self)
            }
        }
    )*};
}

printable!(["lld"; 2], |number| number as i64 as u64, i8, i16, i32, i64, isize);
printable!(["llu"; 2], |number| number as u64, u8, u16, u32, u64, usize);
printable!(["g", "f"], |number| (number as f64).to_bits(), f32, f64);
printable!(["s"; 2], |truth| if truth { c"true" } else { c"false" }.as_ptr() as u64, bool);

impl<T: Print> Print for &T {
    const LETTERS: [&'static str; 2] = T::LETTERS;

    #[inline(always)]
    fn bits(&self) -> u64 {
        T::bits(self)
    }
}

impl<T: Print> Print for &mut T {
    const LETTERS: [&'static str; 2] = T::LETTERS;

    #[inline(always)]
    fn bits(&self) -> u64 {
        T::bits(self)
    }
}

/// Joins the pieces, and pads them with zeros.
pub const fn format<const BYTES: usize>(pieces: &[&str]) -> [u8; BYTES] {
    let mut text = [0; BYTES];
    let (mut piece, mut len) = (0, 0);
    while piece < pieces.len() {
        let bytes = pieces[piece].as_bytes();
        text.split_at_mut(len).1.split_at_mut(bytes.len()).0.copy_from_slice(bytes);
        len += bytes.len();
        piece += 1;
    }
    text
}

/// # Safety
/// `format` ends with a zero, and asks for exactly these values.
#[inline(always)]
pub unsafe fn print(format: &'static [u8], values: &[u64]) {
    let values = if values.is_empty() { core::ptr::null() } else { values.as_ptr() };
    // SAFETY: the caller's promise.
    unsafe { ptx::vprintf(format.as_ptr(), values) };
}
