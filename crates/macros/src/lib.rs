//! The procedural macros of `first-kernel-device`, which re-exports them.

mod entry;
mod parameter;
mod print;

use std::sync::atomic::{AtomicUsize, Ordering};

use proc_macro::TokenStream;
use syn::parse_macro_input;

/// Makes a function a kernel, which the host loads by the function's name.
///
/// | a parameter | is |
/// |---|---|
/// | `&[T]` | a buffer that every thread may read, or update if `T` is an atomic |
/// | `Output<T>`, `Output2d<T>` | a buffer that hands each thread its own element |
/// | `*mut [T]` | a buffer that any thread may write to anywhere, in an `unsafe` block |
/// | a number or a `#[repr(C)]` struct | passed by value |
///
/// In the PTX each buffer is an address, and their lengths follow the last parameter, each as a
/// `usize`. A checked launch adds those itself.
#[proc_macro_attribute]
pub fn kernel(arguments: TokenStream, item: TokenStream) -> TokenStream {
    parse_macro_input!(arguments as syn::parse::Nothing);
    entry::expand(parse_macro_input!(item)).into()
}

/// A kernel's `println!`, for numbers and `bool`s.
///
/// It takes `{}` and `{name}`, with a width or a precision as in `{x:8.3}`. Without a precision, a
/// float shows six digits.
#[proc_macro]
pub fn print_line(input: TokenStream) -> TokenStream {
    let expanded = print::expand(parse_macro_input!(input));
    expanded.unwrap_or_else(syn::Error::into_compile_error).into()
}

/// A number that no other call gives, which tells one `shared!` from another of the same name.
#[doc(hidden)]
#[proc_macro]
pub fn next_number(_: TokenStream) -> TokenStream {
    static NEXT: AtomicUsize = AtomicUsize::new(0);
    let number = NEXT.fetch_add(1, Ordering::Relaxed);
    quote::quote!(#number).into()
}
