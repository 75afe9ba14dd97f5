//! What a launch was given, and whether that fits a parameter.

use cudarc::driver::{CudaSlice, CudaStream, CudaView, CudaViewMut, DevicePtr};
use first_kernel_sim::{Parameter, ParameterKind};

/// What [`CheckedLaunch::arg`](crate::CheckedLaunch::arg) takes: a reference to a number, a `CudaSlice` or a view of one.
pub trait Argument {
    #[doc(hidden)]
    fn describe(&self, stream: &CudaStream) -> Given;
}

pub struct Given {
    pub kind: ParameterKind,
    /// A value's type, or a buffer's element type.
    pub type_name: &'static str,
    /// A value's bytes, or a buffer's address.
    pub bytes: Vec<u8>,
    pub element_bytes: usize,
    pub elements: usize,
    pub is_mutable: bool,
    pub is_view: bool,
}

impl Given {
    pub(crate) fn new<T>(kind: ParameterKind, bytes: Vec<u8>) -> Self {
        Self {
            kind,
            type_name: std::any::type_name::<T>(),
            bytes,
            element_bytes: size_of::<T>(),
            elements: 1,
            is_mutable: false,
            is_view: false,
        }
    }

    fn buffer<T>(buffer: &impl DevicePtr<T>, stream: &CudaStream, is_mutable: bool) -> Self {
        let address = buffer.device_ptr(stream).0.to_le_bytes().into();
        Self {
            elements: buffer.len(),
            is_mutable,
            ..Self::new::<T>(ParameterKind::Pointer, address)
        }
    }

    /// A buffer's bytes.
    pub(crate) fn len(&self) -> usize {
        self.elements * self.element_bytes
    }

    pub(crate) fn fits(&self, parameter: &Parameter) -> bool {
        use ParameterKind::*;
        let same_kind = self.kind == parameter.kind
            || parameter.kind == PointerOrInteger && matches!(self.kind, Pointer | Integer);
        let same_elements =
            match (self.kind, element_type(parameter).and_then(family), family(self.type_name)) {
                (Pointer, Some(wanted), Some(given)) => wanted == given,
                _ => true,
            };
        same_kind && same_elements && self.bytes.len() == parameter.bytes
    }
}

impl std::fmt::Display for Given {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.kind {
            ParameterKind::Pointer => write!(f, "a buffer of `{}`", self.type_name),
            kind => write!(f, "`{}` ({})", self.type_name, in_words(kind, self.bytes.len())),
        }
    }
}

pub(crate) fn wanted(parameter: &Parameter) -> String {
    let words = match (parameter.kind, element_type(parameter)) {
        _ if parameter.slice_element_bytes().is_some() => "a buffer".into(),
        (ParameterKind::Pointer, Some(element)) => format!("a pointer to `{element}`"),
        (kind, _) => in_words(kind, parameter.bytes),
    };
    parameter
        .declaration
        .as_ref()
        .map_or(words.clone(), |declaration| format!("`{declaration}` ({words})"))
}

fn in_words(kind: ParameterKind, bytes: usize) -> String {
    let article = if bytes == 8 { "an" } else { "a" };
    match kind {
        ParameterKind::Pointer => "a pointer".into(),
        ParameterKind::Integer => format!("{article} {bytes}-byte integer"),
        ParameterKind::Float => format!("{article} {bytes}-byte float"),
        ParameterKind::Struct => format!("a struct of {bytes} bytes"),
        _ => "a pointer or an 8-byte integer".into(),
    }
}

/// A primitive type, up to its sign: C and Rust convert between those without a change of bits.
pub(crate) fn family(rust: &str) -> Option<(bool, u32)> {
    let bits = rust.strip_prefix(['i', 'u', 'f'])?;
    Some((rust.starts_with('f'), if bits == "size" { usize::BITS } else { bits.parse().ok()? }))
}

/// The Rust type for the number that a parameter is, or points straight to.
fn element_type(parameter: &Parameter) -> Option<&'static str> {
    let declared = parameter.declared.as_ref()?;
    if declared.indirections > 1 {
        return None;
    }
    declared.number?.rust_name()
}

pub(crate) fn rust_type(parameter: &Parameter) -> Option<String> {
    match (parameter.kind, element_type(parameter)) {
        (ParameterKind::Pointer, element) => {
            Some(format!("&CudaSlice<{}>", element.unwrap_or("_")))
        }
        (_, Some(element)) => Some(format!("&{element}")),
        (ParameterKind::Float, _) => Some(format!("&f{}", parameter.bytes * 8)),
        (ParameterKind::Integer, _) => Some(format!("&i{}", parameter.bytes * 8)),
        _ => None,
    }
}

macro_rules! numbers {
    ($kind:ident: $($type:ty),*) => {$(
        impl Argument for &$type {
            fn describe(&self, _: &CudaStream) -> Given {
                Given::new::<$type>(ParameterKind::$kind, self.to_le_bytes().into())
            }
        }
    )*};
}

numbers!(Integer: i8, i16, i32, i64, isize, u8, u16, u32, u64, usize);
numbers!(Float: f32, f64);

impl Argument for &bool {
    fn describe(&self, _: &CudaStream) -> Given {
        Given::new::<bool>(ParameterKind::Integer, vec![u8::from(**self)])
    }
}

macro_rules! buffers {
    (is_view: $is_view:literal, $($type:ty => $is_mutable:literal),*) => {$(
        impl<T> Argument for $type {
            fn describe(&self, stream: &CudaStream) -> Given {
                Given { is_view: $is_view, ..Given::buffer(&**self, stream, $is_mutable) }
            }
        }
    )*};
}

buffers!(is_view: false, &CudaSlice<T> => false, &mut CudaSlice<T> => true);
buffers!(is_view: true, &CudaView<'_, T> => false, &mut CudaViewMut<'_, T> => true);
