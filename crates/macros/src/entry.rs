//! `#[kernel]`: keeps the reader's function, and adds the entry point that the driver calls.

use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Error, FnArg, Ident, ItemFn, Pat, Result, ReturnType, Signature, parse_quote};

use crate::parameter::{Kind, Parameter, ROWS_OF};

pub fn expand(mut function: ItemFn) -> TokenStream {
    let entry = entry(&function.sig).unwrap_or_else(Error::into_compile_error);
    let mut widths: Vec<Ident> = Vec::new();
    for argument in &mut function.sig.inputs {
        if let FnArg::Typed(typed) = argument {
            let rows_of =
                typed.attrs.extract_if(.., |attribute| attribute.path().is_ident(ROWS_OF));
            widths.extend(rows_of.filter_map(|attribute| attribute.parse_args().ok()));
        }
    }
    // The entry point uses a row's length, even if the body does not.
    for argument in &mut function.sig.inputs {
        if let FnArg::Typed(typed) = argument
            && matches!(&*typed.pat, Pat::Ident(name) if widths.contains(&name.ident))
        {
            typed.attrs.push(parse_quote!(#[allow(unused_variables)]));
        }
    }
    quote! {
        #[allow(dead_code)]
        #function
        #entry
    }
}

fn entry(signature: &Signature) -> Result<TokenStream> {
    if !signature.generics.params.is_empty() {
        let reason = "a kernel cannot be generic: call a generic function from one for each type";
        return Err(Error::new_spanned(&signature.generics, reason));
    }
    if let ReturnType::Type(_, result) = &signature.output {
        let reason = "a kernel returns nothing: write its result to an `Output`";
        return Err(Error::new_spanned(result, reason));
    }
    if let Some(keyword) = &signature.asyncness {
        return Err(Error::new_spanned(keyword, "a kernel cannot be `async`"));
    }
    let parameters: Vec<Parameter> =
        signature.inputs.iter().map(Parameter::read).collect::<Result<_>>()?;
    let function = &signature.ident;
    let symbol = function.unraw().to_string();
    if !symbol.is_ascii() {
        return Err(Error::new_spanned(function, "a kernel's name must be ASCII"));
    }

    let (mut raw, mut lengths) = (Vec::new(), Vec::new());
    let (mut arguments, mut notes) = (Vec::new(), Vec::new());
    for parameter in &parameters {
        let (name, length, written) = (raw_name(parameter), length(parameter), &parameter.written);
        match parameter.element() {
            Some(element) => {
                raw.push(quote!(#name: ::core::ptr::NonNull<#element>));
                lengths.push(quote!(#length: usize));
            }
            None => raw.push(quote!(#name: #written)),
        }
        arguments.push(argument(parameter, &parameters)?);
        notes.push(note(&symbol, parameter));
    }
    Ok(quote! {
        #[cfg(target_arch = "nvptx64")]
        const _: () = {
            #[unsafe(export_name = #symbol)]
            #[allow(unused_unsafe, non_snake_case, improper_ctypes_definitions)]
            unsafe extern "ptx-kernel" fn __entry(#(#raw,)* #(#lengths,)*) {
                unsafe {
                    #(#notes)*
                    #function(#(#arguments),*)
                }
            }
        };
    })
}

/// It differs from the parameter's own name, which may be the kernel's too.
fn raw_name(parameter: &Parameter) -> Ident {
    format_ident!("__raw_{}", parameter.name)
}

fn length(parameter: &Parameter) -> Ident {
    format_ident!("__length_{}", parameter.name)
}

/// What the reader's function is given.
fn argument(parameter: &Parameter, all: &[Parameter]) -> Result<TokenStream> {
    let (name, length) = (raw_name(parameter), length(parameter));
    let span = parameter.written.span();
    let helpers = quote_spanned!(span=> ::first_kernel_device::__macros);
    Ok(match &parameter.kind {
        Kind::Value => quote_spanned!(span=> #helpers::value(#name)),
        Kind::Input(_) => quote_spanned!(span=> #helpers::input(#name, #length)),
        Kind::Output(_) => quote_spanned!(span=> #helpers::output(#name, #length)),
        Kind::Raw(_) => quote!(::core::ptr::slice_from_raw_parts_mut(#name.as_ptr(), #length)),
        Kind::Matrix { width, maker, .. } => {
            let holder = all.iter().find(|other| other.name == *width && other.element().is_none());
            let Some(holder) = holder else {
                return Err(Error::new_spanned(width, "no integer parameter has this name"));
            };
            let (width, maker) = (raw_name(holder), Ident::new(maker, span));
            quote_spanned!(span=> #helpers::#maker(#name, #length, #width as usize))
        }
    })
}

/// A comment in the PTX, from which a launch learns what the parameter is.
fn note(kernel: &str, parameter: &Parameter) -> TokenStream {
    let declaration = parameter.declaration().replace('{', "{{").replace('}', "}}");
    let kind = match parameter.kind {
        Kind::Value => "value",
        Kind::Input(_) => "input",
        Kind::Output(_) | Kind::Matrix { .. } => "output",
        Kind::Raw(_) => "raw",
    };
    let sized = parameter.element().unwrap_or(&parameter.written);
    let text = format!("//@parameter {kernel} {kind} {{}} {declaration}");
    quote! {
        ::core::arch::asm!(#text, const ::core::mem::size_of::<#sized>(), options(nomem, nostack));
    }
}
