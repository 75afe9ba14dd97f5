//! `print_line!`: turns Rust's format into C's, which the values' types complete at compile time.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::parse::{Parse, ParseStream};
use syn::punctuated::Punctuated;
use syn::{Error, Expr, Ident, LitStr, Result, Token, parse_quote};

/// CUDA's `printf` takes no more.
const MAX_VALUES: usize = 32;
/// The most letters that a type adds to its field, as in `lld`.
const MAX_LETTERS: usize = 3;

pub struct Call {
    format: LitStr,
    values: Vec<Expr>,
}

/// One pair of braces.
struct Field {
    /// The C format since the last field, up to this one's width.
    before: String,
    /// Such as `.3`, or empty.
    precision: String,
    value: Expr,
}

impl Parse for Call {
    fn parse(input: ParseStream) -> Result<Self> {
        let format = input.parse()?;
        if !input.is_empty() {
            input.parse::<Token![,]>()?;
        }
        let values = Punctuated::<Expr, Token![,]>::parse_terminated(input)?;
        Ok(Self { format, values: values.into_iter().collect() })
    }
}

pub fn expand(call: Call) -> Result<TokenStream> {
    let (fields, end) = fields(call)?;
    let types = Vec::from_iter((0..fields.len()).map(|index| format_ident!("T{index}")));
    let names = Vec::from_iter((0..fields.len()).map(|index| format_ident!("__value{index}")));
    let before = fields.iter().map(|field| &field.before);
    let precisions = fields.iter().map(|field| &field.precision);
    let choices = fields.iter().map(|field| usize::from(!field.precision.is_empty()));
    let values = fields.iter().map(|field| &field.value);
    let field_bytes = |field: &Field| field.before.len() + field.precision.len() + MAX_LETTERS;
    let bytes = fields.iter().map(field_bytes).sum::<usize>() + end.len() + 1;
    let helpers = quote!(::first_kernel_device::__macros);
    Ok(quote! {{
        #[inline(always)]
        #[allow(clippy::too_many_arguments)]
        fn __print<#(#types: #helpers::Print),*>(#(#names: &#types),*) {
            let format = const {
                &#helpers::format::<#bytes>(&[
                    #(
                        #before,
                        if #types::IS_WHOLE { "" } else { #precisions },
                        #types::LETTERS[#choices],
                    )*
                    #end
                ])
            };
            // SAFETY: the format was made from these values' types.
            unsafe { #helpers::print(format, &[#(#helpers::Print::bits(#names)),*]) }
        }
        __print(#(&(#values)),*)
    }})
}

/// The fields, and the C format after the last of them.
fn fields(Call { format, values }: Call) -> Result<(Vec<Field>, String)> {
    let refuse = |reason: &str| Error::new_spanned(&format, reason);
    let (mut fields, mut before) = (Vec::new(), String::new());
    let mut values = values.into_iter();
    let text = format.value();
    let mut characters = text.chars().peekable();
    while let Some(character) = characters.next() {
        match character {
            '%' => before += "%%",
            '{' | '}' if characters.next_if_eq(&character).is_some() => before.push(character),
            '{' if characters.clone().any(|later| later == '}') => {
                let inside: String = characters.by_ref().take_while(|c| *c != '}').collect();
                let (name, style) = inside.split_once(':').unwrap_or((&inside, ""));
                let style = style.trim_end_matches('?');
                if !style.splitn(2, '.').all(|part| part.chars().all(|c| c.is_ascii_digit())) {
                    return Err(refuse("a kernel's format has only a width and a precision"));
                }
                let value = if name.is_empty() {
                    values.next().ok_or_else(|| refuse("there are more `{}` than values"))?
                } else {
                    let mut name: Ident = syn::parse_str(name)
                        .map_err(|_| refuse("write `{}`, or a variable's name in the braces"))?;
                    name.set_span(format.span());
                    parse_quote!(#name)
                };
                let (width, precision) = style.split_at(style.find('.').unwrap_or(style.len()));
                let before = std::mem::take(&mut before) + "%" + width;
                fields.push(Field { before, precision: precision.into(), value });
            }
            '{' | '}' => {
                return Err(refuse("a brace is unmatched. To print one, write it twice"));
            }
            '\0' => return Err(refuse("a kernel cannot print a zero byte")),
            _ => before.push(character),
        }
    }
    if let Some(unused) = values.next() {
        return Err(Error::new_spanned(unused, "the format has no `{}` for this value"));
    }
    if fields.len() > MAX_VALUES {
        return Err(refuse("a kernel prints at most 32 values at once"));
    }
    Ok((fields, before + "\n"))
}
