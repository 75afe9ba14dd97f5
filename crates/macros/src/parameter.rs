//! Sorts a kernel's parameters by how their types are written.

use quote::ToTokens;
use syn::{Error, FnArg, GenericArgument, Ident, Pat, PathArguments, Result, Type};

pub const ROWS_OF: &str = "rows_of";

pub struct Parameter {
    pub name: Ident,
    pub written: Type,
    pub kind: Kind,
}

/// Each buffer has the type of its elements.
pub enum Kind {
    Value,
    Input(Type),
    Output(Type),
    /// An `Output2d` or an `OutputRows`, which the function `maker` makes.
    Matrix {
        element: Type,
        width: Ident,
        maker: &'static str,
    },
    Raw(Type),
}

impl Parameter {
    pub fn read(argument: &FnArg) -> Result<Self> {
        let FnArg::Typed(typed) = argument else {
            return Err(Error::new_spanned(argument, "a kernel is no method"));
        };
        let Pat::Ident(pattern) = &*typed.pat else {
            return Err(Error::new_spanned(&typed.pat, "a kernel's parameter needs a plain name"));
        };
        let attribute = typed.attrs.iter().find(|attribute| attribute.path().is_ident(ROWS_OF));
        let width = attribute.map(|attribute| attribute.parse_args()).transpose()?;
        let kind = kind(&typed.ty, width)?;
        Ok(Self { name: pattern.ident.clone(), written: (*typed.ty).clone(), kind })
    }

    pub fn element(&self) -> Option<&Type> {
        match &self.kind {
            Kind::Value => None,
            Kind::Input(element) | Kind::Output(element) | Kind::Raw(element) => Some(element),
            Kind::Matrix { element, .. } => Some(element),
        }
    }

    /// Such as `a: &[f32]`.
    pub fn declaration(&self) -> String {
        let spaced = self.written.to_token_stream().to_string();
        let tight = spaced.replace("mut ", "mut~").replace(char::is_whitespace, "");
        format!("{}: {}", self.name, tight.replace('~', " ").replace(';', "; "))
    }
}

fn kind(written: &Type, width: Option<Ident>) -> Result<Kind> {
    let refuse = |reason: &str| Err(Error::new_spanned(written, reason));
    match (written, wrapper(written), width) {
        (Type::Group(group), _, width) => kind(&group.elem, width),
        (_, Some((name, element)), Some(width)) if name == "Output2d" => {
            Ok(Kind::Matrix { element, width, maker: "output_2d" })
        }
        (_, Some((name, element)), Some(width)) if name == "OutputRows" => {
            Ok(Kind::Matrix { element, width, maker: "output_rows" })
        }
        (_, Some((name, _)), None) if name == "Output2d" || name == "OutputRows" => refuse(
            "say which parameter holds the length of a row: put `#[rows_of(width)]` before this one",
        ),
        (_, _, Some(_)) => refuse("`#[rows_of]` belongs on an `Output2d` or an `OutputRows`"),
        (_, Some((name, element)), _) if name == "Output" => Ok(Kind::Output(element)),
        (Type::Reference(reference), ..) => match &*reference.elem {
            _ if reference.mutability.is_some() => refuse(
                "every thread would hold this `&mut` at once. Take an `Output<T>`, which gives \
                 each thread its own element",
            ),
            Type::Slice(slice) => Ok(Kind::Input((*slice.elem).clone())),
            _ => refuse("a kernel borrows only slices: take `&[T]`, or take the value itself"),
        },
        (Type::Ptr(pointer), ..) => match &*pointer.elem {
            Type::Slice(slice) if is_mutable(written) => Ok(Kind::Raw((*slice.elem).clone())),
            _ => refuse("take `&[T]` to read a buffer, or `*mut [T]` to write anywhere in one"),
        },
        _ => Ok(Kind::Value),
    }
}

fn is_mutable(pointer: &Type) -> bool {
    let second = pointer.to_token_stream().into_iter().nth(1);
    second.is_some_and(|token| token.to_string() == "mut")
}

/// The `Name` and `T` of `Name<T>`.
fn wrapper(written: &Type) -> Option<(Ident, Type)> {
    let Type::Path(path) = written else { return None };
    let last = path.path.segments.last()?;
    let PathArguments::AngleBracketed(brackets) = &last.arguments else { return None };
    let GenericArgument::Type(inner) = brackets.args.first()? else { return None };
    Some((last.ident.clone(), inner.clone()))
}
